/* The ranks of one communicator, as one process knows them. Its own ranks share one team, and reach each other through
 * memory. They reach the others through MPI. */
#pragma once
#include "libs/cluster/job.h"
#include "libs/cluster/patience.h"
#include "libs/nccl/errors.h"

#include <pthread.h>
#include <stdatomic.h>

/* What an ncclUniqueId holds. */
typedef struct {
    uint32_t format;
    int32_t leader; /* The process of the job that is taken to have rank 0, if the launcher has no directory. */
    uint64_t number;
    Identity maker;
} TeamId;

/* Between two ranks, the messages of each channel are matched in order. */
typedef enum { CHANNEL_COLLECTIVE, CHANNEL_PAIR, CHANNEL_SPLIT, CHANNELS } Channel;
typedef enum { SENDS, RECEIVES } Direction;

/* How many messages one rank has posted for another. */
typedef struct {
    uint64_t of[CHANNELS][2];
} Tally;

typedef struct Message Message;

/* What a rank knows of another. */
typedef struct {
    Tally posted;
    bool has_left;
    Tally posted_back; /* Once it has left. */
    /* For a peer in this process: its sends that await our receives, or the other way round. */
    Message *unmatched[CHANNELS];
} Peer;

/* What ranks tell each other beside their messages. */
typedef struct {
    enum { NOTICE_FAILURE, NOTICE_FAREWELL, NOTICE_PROBE } kind;
    int sender;
    Tally posted; /* A farewell's. */
    struct {
        int origin, hops;
        uint64_t wait; /* The origin's. */
        Channel channel;
        Direction direction;
        uint64_t index;
    } probe;
    ncclResult_t result;
    char text[CAUSE_SIZE];
} Notice;

typedef struct Team Team;

/* A rank in this process. */
typedef struct {
    Team *team;
    int rank;
    _Atomic(CUcontext) context; /* NULL at first. */
    atomic_bool is_aborted;
    bool has_left;
    _Atomic uint64_t waits;
    struct Inbox *inbox;
    Peer peers[];
} Member;

typedef struct {
    int process; /* In the job, or -1 until it is known. */
    int address; /* In the link. */
    Identity identity;
} Place;

struct Team {
    TeamId id;
    int size, local_count;
    Member **members; /* By rank, and NULL for those of other processes. */
    Place *places;
    const Link *link; /* NULL if all ranks are here. */
    atomic_bool is_formed;

    _Atomic ncclResult_t failure;
    char cause[CAUSE_SIZE];

    pthread_mutex_t lock; /* Guards the members' peers and inboxes, and what changes as the team forms. */
    Patience forming;
    const char *_Atomic obstacle; /* What forming waits for, if not for a rank. */
    bool is_connecting;
    unsigned uses;
    Team *next;
};

/* Adds a rank to the team of this id that is forming in the process, or starts one. */
ncclResult_t team_enter(const TeamId *id, int size, int rank, Member **member);

/* The member tells the others that it will post no more, and is freed with the team's last use. */
void team_leave(Member *member);
void team_retain(Team *team);
void team_release(Team *team);

/* A team fails once and for good. The first cause is shown, and goes to all ranks. Returns the first result. */
ncclResult_t team_fail(Team *team, ncclResult_t result, const char *format, ...) PRINTF_LIKE(3, 4);

/* ncclSuccess, or the failure, whose cause then becomes the last error. */
ncclResult_t team_status(Team *team);

/* The MPI tag of a channel between two ranks. */
int team_tag(const Team *team, int sender, int receiver, Channel channel);

void team_notify(Team *team, int rank, const Notice *notice);

/* Acts on the member's failures and farewells, until it meets a probe. False if there is none. */
bool team_take_probe(Member *member, Notice *probe);

/* For MPI's end: all members in the process say farewell. */
void team_dismiss_all(void);

/* ---- Forming ---- */

ncclResult_t team_new_id(TeamId *id);
ncclResult_t team_read_id(const ncclUniqueId *unique, TeamId *id);

/* The id of a team of the parent's ranks, with `first` as its rank 0. The same words give the same id. */
TeamId team_derive_id(const Team *parent, int first, const int *words, size_t count);

/* Goes on forming the team, and is ncclInProgress until all ranks have entered. */
ncclResult_t team_poll(Team *team);
ncclResult_t team_await(Team *team);
