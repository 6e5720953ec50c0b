#include "libs/nccl/exchange.h"

#include "libs/common/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_OPERATION = 4, CACHE_LINE = 64 };

/* Seconds between looks at why a wait goes on, between probes, and for a transfer that has begun to end. */
static const double LOOK_INTERVAL = 0.01, PROBE_INTERVAL = 0.5, DRAIN_TIME = 0.2;

/* `sent` is unknown for a message that was too long. */
static void fail_for_size(Team *team, int sender, const size_t *sent, int receiver, size_t expected)
{
    char amount[32] = "more";
    if (sent)
        snprintf(amount, sizeof amount, "%zu", *sent);
    team_fail(team, ncclInvalidUsage, "mismatched send and receive: rank %d expects %zu bytes, but rank %d sends %s",
              receiver, expected, sender, amount);
}

/* ---- Within the process: whoever posts second delivers ---- */

typedef struct {
    char *to;
    const char *from;
    size_t size, parts;
} Copy;

static void copy_part(const void *context, size_t part)
{
    const Copy *copy = context;
    size_t start = part_start(copy->size, part, copy->parts, CACHE_LINE);
    size_t end = part_start(copy->size, part + 1, copy->parts, CACHE_LINE);
    memmove(copy->to + start, copy->from + start, end - start);
}

static void deliver(Team *team, Message *send, Message *receive)
{
    if (send->size != receive->size) {
        fail_for_size(team, receive->peer, &send->size, send->peer, receive->size);
    } else if (receive->borrows) {
        receive->bytes = send->bytes;
        receive->lender = send;
        receive->state = MESSAGE_DONE;
        return;
    } else if (receive->bytes != send->bytes) {
        Copy copy = {receive->bytes, send->bytes, send->size, call_parts((double)send->size / BYTES_PER_OPERATION)};
        call_in_parallel(copy.parts, copy_part, &copy);
    }
    send->state = receive->state = MESSAGE_DONE;
}

static Message **unmatched_of(const Exchange *exchange, const Message *message)
{
    Member *member = exchange->member;
    Peer *peer = message->direction == RECEIVES ? &member->peers[message->peer]
                                                : &member->team->members[message->peer]->peers[member->rank];
    return &peer->unmatched[exchange->channel];
}

/* Takes the message's counterpart, or else queues it. Needs the team's lock. */
static Message *match(const Exchange *exchange, Message *message)
{
    Message **at = unmatched_of(exchange, message), *other = *at;
    if (other && other->direction != message->direction) {
        *at = other->next_unmatched;
        message->state = other->state = MESSAGE_MATCHED;
        return other;
    }
    while (*at)
        at = &(*at)->next_unmatched;
    *at = message;
    return NULL;
}

/* A peer that is at work on the message's bytes soon finishes. */
static void withdraw(const Exchange *exchange, Message *message)
{
    Team *team = exchange->member->team;
    pthread_mutex_lock(&team->lock);
    if (message->state == MESSAGE_POSTED) {
        Message **at = unmatched_of(exchange, message);
        while (*at != message)
            at = &(*at)->next_unmatched;
        *at = message->next_unmatched;
        message->state = MESSAGE_DONE;
    }
    pthread_mutex_unlock(&team->lock);
    for (Patience patience = {0}; message->state != MESSAGE_DONE;)
        patience_pause(&patience);
}

/* ---- Between processes ---- */

static void fail_to_reach(const Exchange *exchange, const Message *message)
{
    team_fail(exchange->member->team, ncclRemoteError, "in %s, MPI fails between rank %d and rank %d", exchange->call,
              exchange->member->rank, message->peer);
}

static void start_request(const Exchange *exchange, Message *message)
{
    Team *team = exchange->member->team;
    int rank = exchange->member->rank, peer = message->peer, address = team->places[peer].address;
    message->request = message->direction == SENDS
                           ? transport->send(team->link, address, team_tag(team, rank, peer, exchange->channel),
                                             message->bytes, message->size)
                           : transport->receive(team->link, address, team_tag(team, peer, rank, exchange->channel),
                                                message->bytes, message->size);
    if (!message->request) {
        fail_to_reach(exchange, message);
        message->state = MESSAGE_DONE;
    }
}

static bool is_done(const Exchange *exchange, Message *message)
{
    if (!message->request)
        return message->state == MESSAGE_DONE;
    size_t size = 0;
    RequestState state = transport->test(message->request, &size);
    if (state == REQUEST_PENDING)
        return false;
    message->request = NULL;
    message->state = MESSAGE_DONE;
    if (state == REQUEST_FAILED)
        fail_to_reach(exchange, message);
    else if (state == REQUEST_TOO_LONG || (message->direction == RECEIVES && size != message->size))
        fail_for_size(exchange->member->team, message->peer, state == REQUEST_DONE ? &size : NULL,
                      exchange->member->rank, message->size);
    return true;
}

/* ---- Posting ---- */

static Message *post_one(Exchange *exchange, Message wanted)
{
    Team *team = exchange->member->team;
    Message *message = team->failure == ncclSuccess ? malloc(sizeof *message) : NULL;
    if (!message) {
        team_fail(team, ncclSystemError, "rank %d is out of memory", exchange->member->rank);
        return NULL;
    }
    *message = wanted;
    message->next = exchange->messages;
    exchange->messages = message;
    bool is_local = team->members[message->peer];
    pthread_mutex_lock(&team->lock);
    message->index = exchange->member->peers[message->peer].posted.of[exchange->channel][message->direction]++;
    Message *other = is_local ? match(exchange, message) : NULL;
    pthread_mutex_unlock(&team->lock);
    if (other)
        deliver(team, message->direction == SENDS ? message : other, message->direction == SENDS ? other : message);
    else if (!is_local)
        start_request(exchange, message);
    return message;
}

/* The last piece is never a full one, so that sizes which differ always show. */
static void post_in_pieces(Exchange *exchange, int peer, Direction direction, char *bytes, size_t size)
{
    for (size_t at = 0; at <= size; at += TRANSPORT_MAX_BYTES)
        post_one(exchange, (Message){bytes + at, MIN(size - at, TRANSPORT_MAX_BYTES), peer, .direction = direction});
}

void exchange_send(Exchange *exchange, int peer, const void *bytes, size_t size)
{
    post_in_pieces(exchange, peer, SENDS, (char *)bytes, size);
}

void exchange_receive(Exchange *exchange, int peer, void *bytes, size_t size)
{
    post_in_pieces(exchange, peer, RECEIVES, bytes, size);
}

const Message *exchange_borrow(Exchange *exchange, int peer, void *room, size_t size)
{
    return post_one(exchange, (Message){room, size, peer, RECEIVES, .borrows = true});
}

/* ---- Waiting ----
 * A rank's operations run one after another, so it posts nothing while it waits. A rank that has waited for a while
 * sends a probe to its peer. If the peer has not posted the counterpart and is itself waiting, it passes the probe on.
 * One that comes back has found a deadlock (Chandy, Misra and Haas, 1983). */

typedef struct {
    const Exchange *exchange;
    const Message *message;
    uint64_t number;
    Patience patience;
    double next_look, next_probe;
} Wait;

static bool has_counterpart(const Tally *posted, Channel channel, Direction direction, uint64_t index)
{
    return posted->of[channel][direction == SENDS ? RECEIVES : SENDS] > index;
}

/* Splitting runs beside the streams, so its waits hold nothing up. */
static void pass_probe(const Wait *wait, Notice *notice)
{
    const Exchange *exchange = wait->exchange;
    Member *member = exchange->member;
    if (exchange->channel == CHANNEL_SPLIT || notice->probe.hops++ == member->team->size)
        return;
    size_t length = strlen(notice->text);
    snprintf(notice->text + length, sizeof notice->text - length, "%srank %d waits in %s for rank %d",
             length ? "; " : "", member->rank, exchange->call, wait->message->peer);
    notice->sender = member->rank;
    notice->probe.channel = exchange->channel;
    notice->probe.direction = wait->message->direction;
    notice->probe.index = wait->message->index;
    team_notify(member->team, wait->message->peer, notice);
}

static Peer read_peer(const Member *member, int rank)
{
    pthread_mutex_lock(&member->team->lock);
    Peer peer = member->peers[rank];
    pthread_mutex_unlock(&member->team->lock);
    return peer;
}

static void answer_probe(const Wait *wait, Notice *notice)
{
    Member *member = wait->exchange->member;
    Peer peer = read_peer(member, notice->sender);
    if (has_counterpart(&peer.posted, notice->probe.channel, notice->probe.direction, notice->probe.index))
        return;
    if (notice->probe.origin != member->rank)
        pass_probe(wait, notice);
    else if (notice->probe.wait == wait->number)
        team_fail(member->team, ncclInvalidUsage, "mismatched calls: %s", notice->text);
}

static void check_for_life(const Wait *wait)
{
    const Exchange *exchange = wait->exchange;
    const Message *message = wait->message;
    const Member *member = exchange->member, *neighbour = member->team->members[message->peer];
    Team *team = member->team;
    for (int rank = 0; team->link && rank < team->size; rank++)
        if (identity_is_dead(team->places[rank].identity))
            team_fail(team, ncclRemoteError, "rank %d has died, while rank %d is in %s", rank, member->rank,
                      exchange->call);
    bool has_faulted = neighbour && neighbour->context && heddleCheckContext(neighbour->context) != CUDA_SUCCESS;
    if (has_faulted && message->state == MESSAGE_POSTED)
        team_fail(team, ncclRemoteError, "the device of rank %d has faulted or been reset, while rank %d is in %s",
                  message->peer, member->rank, exchange->call);
    Peer peer = read_peer(member, message->peer);
    if (peer.has_left && !has_counterpart(&peer.posted_back, exchange->channel, message->direction, message->index))
        team_fail(team, ncclRemoteError, "rank %d has left the communicator without matching the %s of rank %d",
                  message->peer, exchange->call, member->rank);
}

static void look_for_trouble(Wait *wait)
{
    Member *member = wait->exchange->member;
    const char *call = wait->exchange->call;
    for (Notice notice; team_take_probe(member, &notice);)
        answer_probe(wait, &notice);
    if (wait->patience.elapsed > wait->next_probe) {
        wait->next_probe += PROBE_INTERVAL;
        pass_probe(wait, &(Notice){NOTICE_PROBE, .probe = {.origin = member->rank, .wait = wait->number}});
    }
    check_for_life(wait);
    if (patience_is_over(&wait->patience))
        team_fail(member->team, ncclRemoteError, "rank %d gave up after %.0f s of waiting in %s for rank %d",
                  member->rank, wait->patience.elapsed, call, wait->message->peer);
    else if (patience_should_warn(&wait->patience))
        diag_say("NCCL: rank %d is still waiting in %s for rank %d", member->rank, call, wait->message->peer);
}

static void await_message(const Exchange *exchange, Message *message)
{
    Member *member = exchange->member;
    Wait wait = {exchange, message, ++member->waits, .next_look = LOOK_INTERVAL, .next_probe = PROBE_INTERVAL};
    while (member->team->failure == ncclSuccess && !is_done(exchange, message)) {
        if (member->is_aborted)
            team_fail(member->team, ncclRemoteError, "rank %d aborted its %s", member->rank, exchange->call);
        patience_pause(&wait.patience);
        if (wait.patience.elapsed > wait.next_look) {
            wait.next_look = wait.patience.elapsed + LOOK_INTERVAL;
            look_for_trouble(&wait);
        }
    }
}

bool exchange_wait(Exchange *exchange)
{
    for (Message *message = exchange->messages; message; message = message->next)
        await_message(exchange, message);
    return exchange->member->team->failure == ncclSuccess;
}

void exchange_end(Exchange *exchange)
{
    Patience draining = {0};
    for (Message *message; (message = exchange->messages); free(message)) {
        exchange->messages = message->next;
        while (message->request && !is_done(exchange, message) && draining.elapsed < DRAIN_TIME)
            patience_pause(&draining);
        if (message->request)
            transport->abandon(message->request);
        else if (message->state != MESSAGE_DONE)
            withdraw(exchange, message);
        if (message->lender)
            message->lender->state = MESSAGE_DONE;
    }
}

bool exchange_with_all(Exchange exchange, const void *own, void *everyone, size_t size)
{
    for (int rank = 0; rank < exchange.member->team->size; rank++) {
        exchange_receive(&exchange, rank, (char *)everyone + (size_t)rank * size, size);
        exchange_send(&exchange, rank, own, size);
    }
    return exchange_finish(&exchange);
}
