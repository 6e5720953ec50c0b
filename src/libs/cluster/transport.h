/* All that NCCL and NVSHMEM ask of MPI. Every function may be called from any thread, and does nothing or fails once
 * MPI has been finalised. */
#pragma once
#include "base/diag.h"

/* Some processes of the job, numbered from 0, whose messages meet no others. It lasts until MPI ends, since a message
 * that was still on its way to a freed communicator would reach the next one. */
typedef struct {
    int rank, size;
    void *communicator;
} Link;

typedef struct Request Request;
typedef enum { REQUEST_PENDING, REQUEST_DONE, REQUEST_TOO_LONG, REQUEST_FAILED } RequestState;

/* A message that was not asked for. The taker frees `bytes`. */
typedef struct {
    int sender;
    size_t size;
    void *bytes;
} Letter;

enum { TRANSPORT_MAX_BYTES = 1 << 30 };

typedef struct {
    /* Initialises MPI unless the program has, and then also finalises it at exit. Gives MPI_COMM_WORLD, on which the
     * program's own messages travel too. */
    const Link *(*start)(Error *error);
    /* Has the function called while MPI still works, as it is finalised. */
    void (*before_stop)(void (*function)(void));
    void (*abort)(int status);

    /* The launcher's directory, which maps a name to the process that published it, or to -1. Not all have one. */
    bool (*publish)(const char *name);
    void (*unpublish)(const char *name);
    int (*look_up)(const char *name);

    /* A tag for the job's link that programs are unlikely to use. The next three are as good. */
    int (*rare_tag)(uint64_t seed);

    /* Each of the processes calls it, with the same list and tag. */
    const Link *(*link_some)(const int *processes, int count, int tag);
    /* Each process of the job calls it, or of the MPI_Comm that `communicator` points to. Lower keys come first. */
    const Link *(*link_all)(const void *communicator, int key);

    /* NULL if they fail. */
    Request *(*send)(const Link *link, int process, int tag, const void *bytes, size_t size);
    Request *(*receive)(const Link *link, int process, int tag, void *bytes, size_t size);
    /* The request is gone unless it is pending. A receive that is done tells its `size`. */
    RequestState (*test)(Request *request, size_t *size);
    /* Gives up a pending request. A transfer that has begun may still go on. */
    void (*abandon)(Request *request);

    /* Sends a copy of `head` and `body` as one letter, and does not wait. */
    bool (*post)(const Link *link, int process, int tag, const void *head, size_t head_size, const void *body,
                 size_t body_size);
    bool (*take)(const Link *link, int tag, Letter *letter);

    /* Each process of the link calls these. The first leaves the least of their values in each. */
    bool (*least)(const Link *link, uint64_t *value);
    /* Gives each `size` bytes, and tells where those of each process on this host lie. Other `bases` become NULL. */
    void *(*share)(const Link *link, size_t size, char **bases);
    void (*unshare)(void *window);
} Transport;

#define TRANSPORT_SYMBOL "heddle_transport"
