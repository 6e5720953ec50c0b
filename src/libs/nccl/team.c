#include "libs/nccl/team.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Inbox {
    Notice notice;
    struct Inbox *next;
} Inbox;

/* Guards the list and the teams' uses. It is taken before a team's own. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Team *teams;

static void free_team(Team *team)
{
    for (int rank = 0; team->members && rank < team->size; rank++) {
        Member *member = team->members[rank];
        for (Inbox *next; member && member->inbox; member->inbox = next) {
            next = member->inbox->next;
            free(member->inbox);
        }
        free(member);
    }
    free(team->members);
    free(team->places);
    free(team);
}

static Team *new_team(const TeamId *id, int size)
{
    Team *team = malloc(sizeof *team);
    if (!team)
        return NULL;
    *team = (Team){.id = *id,
                   .size = size,
                   .members = calloc((size_t)size, sizeof(Member *)),
                   .places = calloc((size_t)size, sizeof(Place)),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .next = teams};
    if (!team->members || !team->places) {
        free_team(team);
        return NULL;
    }
    for (int rank = 0; rank < size; rank++)
        team->places[rank].process = -1;
    return teams = team;
}

static ncclResult_t add_member(Team *team, int size, int rank, Member **added)
{
    if (size != team->size)
        return team_fail(team, ncclInvalidUsage, "rank %d expects %d ranks, and another rank %d", rank, size,
                         team->size);
    if (team->members[rank])
        return team_fail(team, ncclInvalidUsage, "rank %d joined twice", rank);
    TRY(team_status(team));
    Member *member = *added = calloc(1, sizeof *member + (size_t)size * sizeof(Peer));
    TRY(require_memory(member));
    member->team = team;
    member->rank = rank;
    pthread_mutex_lock(&team->lock);
    team->members[rank] = member;
    team->is_formed = ++team->local_count == size;
    pthread_mutex_unlock(&team->lock);
    team->uses++;
    return ncclSuccess;
}

ncclResult_t team_enter(const TeamId *id, int size, int rank, Member **member)
{
    pthread_mutex_lock(&lock);
    Team *team = teams;
    while (team && (team->id.number != id->number || team->is_formed))
        team = team->next;
    team = team ?: new_team(id, size);
    ncclResult_t result = require_memory(team) ?: add_member(team, size, rank, member);
    pthread_mutex_unlock(&lock);
    return result;
}

void team_retain(Team *team)
{
    pthread_mutex_lock(&lock);
    team->uses++;
    pthread_mutex_unlock(&lock);
}

void team_release(Team *team)
{
    pthread_mutex_lock(&lock);
    if (--team->uses == 0) {
        Team **at = &teams;
        while (*at != team)
            at = &(*at)->next;
        *at = team->next;
        free_team(team);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Notices ---- */

int team_tag(const Team *team, int sender, int receiver, Channel channel)
{
    return (sender * team->size + receiver) * (CHANNELS + 1) + (int)channel;
}

static int notice_tag(const Team *team, int rank) { return team_tag(team, 0, rank, CHANNELS); }

void team_notify(Team *team, int rank, const Notice *notice)
{
    Member *member = team->members[rank];
    if (!member) {
        if (!identity_is_dead(team->places[rank].identity))
            transport->post(team->link, team->places[rank].address, notice_tag(team, rank), notice, sizeof *notice,
                            NULL, 0);
        return;
    }
    Inbox *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    pthread_mutex_lock(&team->lock);
    *entry = (Inbox){*notice, member->inbox};
    member->inbox = entry;
    pthread_mutex_unlock(&team->lock);
}

static bool take_notice(Member *member, Notice *notice)
{
    Team *team = member->team;
    pthread_mutex_lock(&team->lock);
    Inbox *entry = member->inbox;
    if (entry)
        member->inbox = entry->next;
    pthread_mutex_unlock(&team->lock);
    Letter letter = {.bytes = entry};
    if (!entry && !(team->link && transport->take(team->link, notice_tag(team, member->rank), &letter)))
        return false;
    *notice = *(const Notice *)letter.bytes;
    free(letter.bytes);
    return true;
}

/* True for the first. */
static bool record_failure(Team *team, const Notice *notice)
{
    pthread_mutex_lock(&team->lock);
    bool is_first = team->failure == ncclSuccess;
    if (is_first) {
        snprintf(team->cause, sizeof team->cause, "%s", notice->text);
        team->failure = complain(notice->result, notice->text);
    }
    pthread_mutex_unlock(&team->lock);
    return is_first;
}

bool team_take_probe(Member *member, Notice *notice)
{
    while (take_notice(member, notice)) {
        if (notice->kind == NOTICE_PROBE)
            return true;
        if (notice->kind == NOTICE_FAILURE) {
            record_failure(member->team, notice);
            continue;
        }
        pthread_mutex_lock(&member->team->lock);
        member->peers[notice->sender].posted_back = notice->posted;
        member->peers[notice->sender].has_left = true;
        pthread_mutex_unlock(&member->team->lock);
    }
    return false;
}

ncclResult_t team_fail(Team *team, ncclResult_t result, const char *format, ...)
{
    Notice notice = {NOTICE_FAILURE, .result = result};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice.text, sizeof notice.text, format, arguments);
    va_end(arguments);
    if (record_failure(team, &notice) && team->is_formed)
        for (int rank = 0; rank < team->size; rank++)
            if (!team->members[rank])
                team_notify(team, rank, &notice);
    return team->failure;
}

ncclResult_t team_status(Team *team)
{
    return team->failure == ncclSuccess ? ncclSuccess : refuse(team->failure, "%s", team->cause);
}

static void say_farewell(Member *member)
{
    Team *team = member->team;
    if (!team->is_formed)
        team_fail(team, ncclRemoteError, "rank %d left before all ranks had joined", member->rank);
    if (team->failure != ncclSuccess || __atomic_exchange_n(&member->has_left, true, __ATOMIC_RELAXED))
        return;
    for (int rank = 0; rank < team->size; rank++) {
        pthread_mutex_lock(&team->lock);
        Notice farewell = {NOTICE_FAREWELL, member->rank, .posted = member->peers[rank].posted};
        pthread_mutex_unlock(&team->lock);
        team_notify(team, rank, &farewell);
    }
}

void team_leave(Member *member)
{
    say_farewell(member);
    team_release(member->team);
}

void team_dismiss_all(void)
{
    pthread_mutex_lock(&lock);
    for (Team *team = teams; team; team = team->next)
        for (int rank = 0; team->is_formed && team->link && rank < team->size; rank++)
            if (team->members[rank])
                say_farewell(team->members[rank]);
    pthread_mutex_unlock(&lock);
}
