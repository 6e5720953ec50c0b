/* The transport on Open MPI, in whose ABI a handle is a pointer. */
#include "libs/cluster/transport.h"

#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_HOOKS = 4, TAGS_PER_SEED = 4, NAMED_PART_OF_COMPONENT = 160 };

/* A letter that MPI has not finished sending. */
typedef struct Posted {
    MPI_Request request;
    struct Posted *next;
    char bytes[];
} Posted;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards what follows, and the job's error handler. */
static Link job;
static void (*hooks[MAX_HOOKS])(void);
static Posted *posted;
static pid_t initialiser;

/* Calls hold it for reading, so that none is under way when MPI ends. */
static pthread_rwlock_t running = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static bool has_stopped;

static bool enter(void)
{
    pthread_rwlock_rdlock(&running);
    return !has_stopped;
}

static bool leave(bool succeeded)
{
    pthread_rwlock_unlock(&running);
    return succeeded;
}

/* Whether MPI is running and the call succeeds. */
#define CALL(call) leave(enter() && (call) == MPI_SUCCESS)

/* ---- Starting and stopping ---- */

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static int stop(MPI_Comm self, int key, void *value, void *extra)
{
    (void)self, (void)key, (void)value, (void)extra;
    for (size_t i = 0; i < MAX_HOOKS && hooks[i]; i++)
        hooks[i]();
    pthread_rwlock_wrlock(&running);
    has_stopped = true;
    pthread_rwlock_unlock(&running);
    return MPI_SUCCESS;
}

/* A process that fails does not wait for the others, so that the launcher ends them. */
static void finalise(int status, void *unused)
{
    (void)unused;
    if (status == 0 && getpid() == initialiser && !has_stopped)
        MPI_Finalize();
}

/* Streams call MPI while the program does, whatever level of threading it asked for. Open MPI's default messaging
 * layer, ob1, decides at each call whether to lock, so it can still be told to. */
static bool allow_threads(void)
{
    int level;
    if (MPI_Query_thread(&level) == MPI_SUCCESS && level == MPI_THREAD_MULTIPLE)
        return true;
    bool *locks = dlsym(RTLD_DEFAULT, "opal_uses_threads");
    const char *layer = dlsym(RTLD_DEFAULT, "mca_pml_base_selected_component");
    if (!locks || !layer || !memmem(layer, NAMED_PART_OF_COMPONENT, "ob1", sizeof "ob1"))
        return false;
    *locks = true;
    return true;
}

static bool initialise(Error *error)
{
    int is_initialised, is_finalised, level, key;
    MPI_Initialized(&is_initialised);
    MPI_Finalized(&is_finalised);
    if (is_finalised)
        return error_set(error, ERROR_INVALID, "the program has already called MPI_Finalize");
    if (job.size)
        return true;
    if (!is_initialised) {
        if (MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) != MPI_SUCCESS)
            return error_set(error, ERROR_SYSTEM, "MPI_Init_thread failed");
        initialiser = getpid();
        on_exit(finalise, NULL);
    }
    if (!allow_threads())
        return error_set(error, ERROR_UNSUPPORTED,
                         "MPI was initialised for one thread at a time; ask MPI_Init_thread for MPI_THREAD_MULTIPLE, "
                         "or give mpirun `--mca pml ob1`");
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    job.communicator = MPI_COMM_WORLD;
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    return true;
}

static const Link *start(Error *error)
{
    pthread_mutex_lock(&lock);
    bool is_running = initialise(error);
    pthread_mutex_unlock(&lock);
    return is_running ? &job : NULL;
}

static void before_stop(void (*function)(void))
{
    pthread_mutex_lock(&lock);
    size_t at = 0;
    while (hooks[at] && hooks[at] != function)
        at++;
    assert(at + 1 < MAX_HOOKS);
    hooks[at] = function;
    pthread_mutex_unlock(&lock);
}

static void abort_job(int status) { CALL(MPI_Abort(MPI_COMM_WORLD, status)); }

/* ---- The directory ---- */

typedef enum { PUBLISH, UNPUBLISH, LOOK_UP } Query;

/* A failure goes to the job's error handler, which is usually fatal. */
static int ask_directory(Query query, const char *name, char *entry)
{
    MPI_Errhandler handler;
    pthread_mutex_lock(&lock);
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int result = query == LOOK_UP   ? MPI_Lookup_name(name, MPI_INFO_NULL, entry)
                 : query == PUBLISH ? MPI_Publish_name(name, MPI_INFO_NULL, entry)
                                    : MPI_Unpublish_name(name, MPI_INFO_NULL, entry);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    pthread_mutex_unlock(&lock);
    return result;
}

/* The process that the entry names afterwards, or -1. */
static int ask(Query query, const char *name)
{
    char entry[MPI_MAX_PORT_NAME];
    snprintf(entry, sizeof entry, "%d", job.rank);
    return CALL(ask_directory(query, name, entry)) ? atoi(entry) : -1;
}

static bool publish(const char *name) { return ask(PUBLISH, name) >= 0; }
static void unpublish(const char *name) { ask(UNPUBLISH, name); }
static int look_up(const char *name) { return ask(LOOK_UP, name); }

/* ---- Links ---- */

static int rare_tag(uint64_t seed)
{
    int *bound, is_known = false;
    CALL(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &is_known));
    int half = (is_known ? *bound : INT16_MAX) / 2 / TAGS_PER_SEED;
    return (half + (int)(seed % (uint64_t)half)) * TAGS_PER_SEED;
}

static int describe(MPI_Comm communicator, Link *link)
{
    link->communicator = communicator;
    return MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN)
               ?: MPI_Comm_rank(communicator, &link->rank) ?: MPI_Comm_size(communicator, &link->size);
}

static const Link *new_link(MPI_Comm communicator)
{
    Link *link = malloc(sizeof *link);
    if (link && CALL(describe(communicator, link)))
        return link;
    free(link);
    return NULL;
}

static int create_from_some(const int *processes, int count, int tag, MPI_Comm *communicator)
{
    MPI_Group all, some;
    int result = MPI_Comm_group(MPI_COMM_WORLD, &all) ?: MPI_Group_incl(all, count, processes, &some);
    return result ?: MPI_Comm_create_group(MPI_COMM_WORLD, some, tag, communicator)
                  ?: MPI_Group_free(&some) ?: MPI_Group_free(&all);
}

static const Link *link_some(const int *processes, int count, int tag)
{
    MPI_Comm communicator;
    return CALL(create_from_some(processes, count, tag, &communicator)) ? new_link(communicator) : NULL;
}

static const Link *link_all(const void *communicator, int key)
{
    MPI_Comm parent = communicator ? *(const MPI_Comm *)communicator : MPI_COMM_WORLD, child;
    return CALL(MPI_Comm_split(parent, 0, key, &child)) ? new_link(child) : NULL;
}

/* ---- Messages ---- */

static Request *send_to(const Link *link, int process, int tag, const void *bytes, size_t size)
{
    MPI_Request request;
    return CALL(MPI_Isend(bytes, (int)size, MPI_BYTE, process, tag, link->communicator, &request)) ? (Request *)request
                                                                                                   : NULL;
}

static Request *receive_from(const Link *link, int process, int tag, void *bytes, size_t size)
{
    MPI_Request request;
    return CALL(MPI_Irecv(bytes, (int)size, MPI_BYTE, process, tag, link->communicator, &request)) ? (Request *)request
                                                                                                   : NULL;
}

static size_t size_in(const MPI_Status *status)
{
    int count = 0;
    MPI_Get_count(status, MPI_BYTE, &count);
    return (size_t)count;
}

static RequestState test(Request *request, size_t *size)
{
    MPI_Request handle = (MPI_Request)request;
    MPI_Status status;
    int is_done = false, result = enter() ? MPI_Test(&handle, &is_done, &status) : MPI_ERR_OTHER;
    if (result == MPI_SUCCESS && is_done)
        *size = size_in(&status);
    if (leave(result == MPI_SUCCESS))
        return is_done ? REQUEST_DONE : REQUEST_PENDING;
    return result == MPI_ERR_TRUNCATE ? REQUEST_TOO_LONG : REQUEST_FAILED;
}

static void abandon(Request *request)
{
    MPI_Request handle = (MPI_Request)request;
    CALL(MPI_Cancel(&handle) ?: MPI_Request_free(&handle));
}

/* Frees the letters that have gone, and keeps `another` unless that is NULL. */
static void tend_posted(Posted *another)
{
    pthread_mutex_lock(&lock);
    if (another) {
        another->next = posted;
        posted = another;
    }
    for (Posted **at = &posted, *letter; (letter = *at);) {
        int is_done;
        if (MPI_Test(&letter->request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done) {
            at = &letter->next;
        } else {
            *at = letter->next;
            free(letter);
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool post(const Link *link, int process, int tag, const void *head, size_t head_size, const void *body,
                 size_t body_size)
{
    Posted *letter = malloc(sizeof *letter + head_size + body_size);
    if (!letter)
        return false;
    memcpy(letter->bytes, head, head_size);
    if (body_size)
        memcpy(letter->bytes + head_size, body, body_size);
    bool is_sent = enter() && MPI_Isend(letter->bytes, (int)(head_size + body_size), MPI_BYTE, process, tag,
                                        link->communicator, &letter->request) == MPI_SUCCESS;
    if (is_sent)
        tend_posted(letter);
    else
        free(letter);
    return leave(is_sent);
}

static bool take_any(const Link *link, int tag, Letter *letter)
{
    int is_there;
    MPI_Message message;
    MPI_Status status;
    tend_posted(NULL);
    if (MPI_Improbe(MPI_ANY_SOURCE, tag, link->communicator, &is_there, &message, &status) != MPI_SUCCESS || !is_there)
        return false;
    *letter = (Letter){status.MPI_SOURCE, size_in(&status), malloc(size_in(&status))};
    if (letter->bytes && MPI_Mrecv(letter->bytes, (int)letter->size, MPI_BYTE, &message, &status) == MPI_SUCCESS)
        return true;
    free(letter->bytes);
    return false;
}

static bool take(const Link *link, int tag, Letter *letter) { return leave(enter() && take_any(link, tag, letter)); }

/* ---- Shared memory ---- */

static bool least(const Link *link, uint64_t *value)
{
    return CALL(MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_UINT64_T, MPI_MIN, link->communicator));
}

static int find_bases(const Link *link, MPI_Comm host, MPI_Win window, char **bases)
{
    MPI_Group all, near;
    int result = MPI_Comm_group(link->communicator, &all) ?: MPI_Comm_group(host, &near);
    for (int process = 0, rank, unit; process < link->size && result == MPI_SUCCESS; process++) {
        MPI_Aint size;
        bases[process] = NULL;
        result = MPI_Group_translate_ranks(all, 1, &process, near, &rank);
        if (result == MPI_SUCCESS && rank != MPI_UNDEFINED)
            result = MPI_Win_shared_query(window, rank, &size, &unit, &bases[process]);
    }
    return result ?: MPI_Group_free(&near) ?: MPI_Group_free(&all);
}

static int allocate_window(const Link *link, size_t size, char **bases, MPI_Win *window)
{
    MPI_Comm host;
    void *own;
    return MPI_Comm_split_type(link->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host)
               ?: MPI_Win_allocate_shared((MPI_Aint)size, 1, MPI_INFO_NULL, host, &own, window)
               ?: find_bases(link, host, *window, bases) ?: MPI_Comm_free(&host);
}

static void *share(const Link *link, size_t size, char **bases)
{
    MPI_Win window;
    return CALL(allocate_window(link, size, bases, &window)) ? window : NULL;
}

static void unshare_window(void *window)
{
    MPI_Win handle = window;
    CALL(MPI_Win_free(&handle));
}

HEDDLE_API const Transport heddle_transport = {
    .start = start,
    .before_stop = before_stop,
    .abort = abort_job,
    .publish = publish,
    .unpublish = unpublish,
    .look_up = look_up,
    .rare_tag = rare_tag,
    .link_some = link_some,
    .link_all = link_all,
    .send = send_to,
    .receive = receive_from,
    .test = test,
    .abandon = abandon,
    .post = post,
    .take = take,
    .least = least,
    .share = share,
    .unshare = unshare_window,
};
