/* Forming a team. Nothing tells a rank whether the others are threads or processes, so it enters the team in its own
 * process, and a thread looks for the missing ranks in the rest of the job.
 *
 * The process with rank 0 leads. It publishes the team's name, the others tell it of their ranks, and it answers with
 * where all ranks are. So the processes without a rank take no part, not even the one that made the id. */
#include "libs/nccl/team.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { ID_FORMAT = 0x48444e01 };
enum { TAG_HELLO, TAG_ROSTER, TAG_LINK };

static const double WAIT_FOR_THREADS = 1; /* Seconds, before MPI is started for ranks that might yet be local. */
static const double LIMIT_WITHOUT_JOB = 30;

static_assert(sizeof(TeamId) <= sizeof(ncclUniqueId), "an id fits");

typedef struct {
    int rank, size;
    Identity identity;
} Hello;

/* A place for each rank follows, unless it is a failure. */
typedef struct {
    ncclResult_t result;
    char cause[CAUSE_SIZE];
} Roster;

/* The state of the thread that connects a team. */
typedef struct {
    Team *team;
    const Link *job;
    char name[40];
    int tag, leader;
    bool is_published;
    bool *has_spoken; /* For each process of the job: whether it awaits the roster. */
} Connection;

/* ---- Ids ---- */

static uint64_t mix(uint64_t hash, int word)
{
    hash = (hash ^ (uint32_t)word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* With NCCL_COMM_ID, each process makes the same id for itself. */
ncclResult_t team_new_id(TeamId *id)
{
    const char *agreed = getenv("NCCL_COMM_ID");
    *id = (TeamId){ID_FORMAT, agreed ? 0 : job_rank(), 0, identity_own()};
    for (const char *at = agreed; at && *at; at++)
        id->number = mix(id->number, *at);
    if (!agreed && getrandom(&id->number, sizeof id->number, 0) != sizeof id->number)
        return refuse(ncclSystemError, "no random number for an id: %s", strerror(errno));
    return ncclSuccess;
}

ncclResult_t team_read_id(const ncclUniqueId *unique, TeamId *id)
{
    memcpy(id, unique, sizeof *id);
    return require(id->format == ID_FORMAT, "the id does not come from ncclGetUniqueId on a CPU device");
}

TeamId team_derive_id(const Team *parent, int first, const int *words, size_t count)
{
    TeamId id = {ID_FORMAT, parent->places[first].process, parent->id.number, identity_own()};
    for (size_t i = 0; i < count; i++)
        id.number = mix(id.number, words[i]);
    return id;
}

static bool was_made_here(const TeamId *id)
{
    Identity own = identity_own();
    return memcmp(&id->maker, &own, sizeof own) == 0;
}

/* ---- Connecting ---- */

static bool is_settled(const Team *team) { return team->is_formed || team->failure != ncclSuccess; }

/* The first rank that is neither here nor known to be elsewhere, or -1. */
static int first_missing(Team *team)
{
    int rank = 0;
    pthread_mutex_lock(&team->lock);
    while (rank < team->size && (team->members[rank] || team->places[rank].process >= 0))
        rank++;
    pthread_mutex_unlock(&team->lock);
    return rank < team->size ? rank : -1;
}

/* A rank that has entered here since the last call, or -1. */
static int next_arrival(Connection *c)
{
    Team *team = c->team;
    int rank = 0;
    pthread_mutex_lock(&team->lock);
    while (rank < team->size && (!team->members[rank] || team->places[rank].process == c->job->rank))
        rank++;
    bool is_taken = rank < team->size && team->places[rank].process >= 0;
    if (rank < team->size)
        team->places[rank] = (Place){c->job->rank, 0, identity_own()};
    pthread_mutex_unlock(&team->lock);
    if (is_taken)
        team_fail(team, ncclInvalidUsage, "rank %d joined twice", rank);
    return rank < team->size ? rank : -1;
}

static bool has_rank_zero(Team *team)
{
    pthread_mutex_lock(&team->lock);
    bool has = team->members[0];
    pthread_mutex_unlock(&team->lock);
    return has;
}

/* Some launchers have no directory. Whether this one has is the same for all processes. */
static bool has_directory(const Connection *c)
{
    char name[sizeof c->name + 16];
    snprintf(name, sizeof name, "%s-%d", c->name, c->job->rank);
    bool has = transport->publish(name);
    if (has)
        transport->unpublish(name);
    return has;
}

static void find_leader(Connection *c)
{
    c->leader = has_directory(c) ? -1 : c->team->id.leader;
    for (Patience patience = {0}; c->leader < 0 && !is_settled(c->team); patience_pause(&patience)) {
        c->is_published = has_rank_zero(c->team) && transport->publish(c->name);
        c->leader = c->is_published ? c->job->rank : transport->look_up(c->name);
    }
}

static void hear_hello(Connection *c, int process, const Hello *hello)
{
    Team *team = c->team;
    c->has_spoken[process] = true;
    if (hello->size != team->size) {
        team_fail(team, ncclInvalidUsage, "rank %d expects %d ranks, and rank 0 %d", hello->rank, hello->size,
                  team->size);
    } else if (team->places[hello->rank].process >= 0) {
        team_fail(team, ncclInvalidUsage, "rank %d joined twice", hello->rank);
    } else {
        pthread_mutex_lock(&team->lock);
        team->places[hello->rank] = (Place){process, 0, hello->identity};
        pthread_mutex_unlock(&team->lock);
    }
}

static void lead(Connection *c)
{
    Team *team = c->team;
    bool is_complete = false;
    for (Patience patience = {0}; !is_complete && !is_settled(team); patience_pause(&patience)) {
        is_complete = first_missing(team) < 0;
        while (next_arrival(c) >= 0) {
        }
        for (Letter letter; !is_complete && transport->take(c->job, c->tag + TAG_HELLO, &letter); free(letter.bytes))
            if (letter.size == sizeof(Hello))
                hear_hello(c, letter.sender, letter.bytes);
    }
    if (c->is_published)
        transport->unpublish(c->name);
    Roster roster = {.result = team->failure};
    if (roster.result != ncclSuccess)
        memcpy(roster.cause, team->cause, sizeof roster.cause);
    for (int process = 0; process < c->job->size; process++)
        if (c->has_spoken[process])
            transport->post(c->job, process, c->tag + TAG_ROSTER, &roster, sizeof roster, team->places,
                            (size_t)team->size * sizeof(Place));
}

static void follow(Connection *c)
{
    Team *team = c->team;
    Letter letter;
    for (Patience patience = {0}; !transport->take(c->job, c->tag + TAG_ROSTER, &letter); patience_pause(&patience)) {
        if (is_settled(team))
            return;
        for (int rank; (rank = next_arrival(c)) >= 0;)
            transport->post(c->job, c->leader, c->tag + TAG_HELLO, &(Hello){rank, team->size, identity_own()},
                            sizeof(Hello), NULL, 0);
        team->obstacle = "rank 0 to hear from all ranks";
    }
    const Roster *roster = letter.bytes;
    if (roster->result == ncclSuccess) {
        pthread_mutex_lock(&team->lock);
        memcpy(team->places, roster + 1, (size_t)team->size * sizeof(Place));
        pthread_mutex_unlock(&team->lock);
    } else {
        team_fail(team, roster->result, "%s", roster->cause);
    }
    free(letter.bytes);
}

static void link_processes(Connection *c, int *processes)
{
    Team *team = c->team;
    int count = 0;
    for (Place *place = team->places; place < team->places + team->size; place++) {
        for (place->address = 0; place->address < count && processes[place->address] != place->process;)
            place->address++;
        if (place->address == count)
            processes[count++] = place->process;
    }
    team->link = transport->link_some(processes, count, c->tag + TAG_LINK);
    if (team->link)
        team->is_formed = true;
    else
        team_fail(team, ncclSystemError, "MPI cannot connect the ranks");
}

static void connect_in_job(Team *team, const Link *job)
{
    Connection c = {.team = team, .job = job, .tag = transport->rare_tag(team->id.number)};
    snprintf(c.name, sizeof c.name, "heddle-nccl-%016" PRIx64, team->id.number);
    c.has_spoken = calloc((size_t)job->size, sizeof(bool));
    int *processes = calloc((size_t)team->size, sizeof(int));
    if (!c.has_spoken || !processes)
        team_fail(team, ncclSystemError, "out of memory");
    transport->before_stop(team_dismiss_all);
    find_leader(&c);
    if (c.has_spoken && c.leader >= 0)
        (c.leader == job->rank ? lead : follow)(&c);
    if (!is_settled(team))
        link_processes(&c, processes);
    free(c.has_spoken);
    free(processes);
}

static void *connect_team(void *argument)
{
    Team *team = argument;
    Patience patience = {0};
    if (!transport && was_made_here(&team->id))
        while (patience.elapsed < WAIT_FOR_THREADS && !is_settled(team))
            patience_pause(&patience);
    if (!is_settled(team)) {
        Error error;
        team->obstacle = "MPI to start, which every process of the job must let it do";
        const Link *job = job_start(&error);
        team->obstacle = NULL;
        if (job)
            connect_in_job(team, job);
        else
            team_fail(team, ncclSystemError, "%s", error.message);
    }
    team_release(team);
    return NULL;
}

/* A running MPI is readied on the program's own thread, which is then not inside it. */
static void start_connecting(Team *team)
{
    Error error;
    pthread_t thread;
    if (job_size() == 1) {
        if (!was_made_here(&team->id))
            team_fail(team, ncclInvalidUsage, "the id comes from another process; start the program with mpirun");
    } else if (job_runs_mpi() && !job_start(&error)) {
        team_fail(team, ncclSystemError, "%s", error.message);
    } else {
        team_retain(team);
        if (pthread_create(&thread, NULL, connect_team, team) == 0) {
            pthread_detach(thread);
            return;
        }
        team_fail(team, ncclSystemError, "cannot start a thread");
        team_release(team);
    }
}

static void mind_time(Team *team)
{
    pthread_mutex_lock(&team->lock);
    patience_note(&team->forming);
    bool warns = patience_should_warn(&team->forming);
    Patience patience = team->forming;
    pthread_mutex_unlock(&team->lock);
    bool is_alone = job_size() == 1;
    bool is_over = patience_is_over(&patience) || (is_alone && patience.elapsed > LIMIT_WITHOUT_JOB);
    int missing = warns || is_over ? first_missing(team) : -1;
    if (missing < 0)
        return;
    char rank[128];
    snprintf(rank, sizeof rank, "rank %d of %d to join%s", missing, team->size,
             is_alone ? " (ranks in other processes need mpirun)" : "");
    const char *awaited = team->obstacle ?: rank;
    if (is_over)
        team_fail(team, ncclRemoteError, "gave up after %.0f s of waiting for %s", patience.elapsed, awaited);
    else
        diag_say("NCCL: still waiting for %s", awaited);
}

ncclResult_t team_poll(Team *team)
{
    if (!is_settled(team) && !__atomic_exchange_n(&team->is_connecting, true, __ATOMIC_RELAXED))
        start_connecting(team);
    if (!is_settled(team))
        mind_time(team);
    return team->is_formed ? ncclSuccess : team_status(team) ?: ncclInProgress;
}

ncclResult_t team_await(Team *team)
{
    ncclResult_t result;
    for (Patience patience = {0}; (result = team_poll(team)) == ncclInProgress;)
        patience_pause(&patience);
    return result;
}
