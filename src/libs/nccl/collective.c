/* Running operations. Ranks first show each other what they called, and then every piece goes straight to the rank that
 * needs it. A reduction gives each rank a slice to combine and hand on, so it moves no more than a ring would. */
#include "libs/nccl/exchange.h"
#include "libs/nccl/operation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What a rank combines at a time, from all ranks together. Between processes it should stay in the cache. */
    LINKED_ROUND = 2 << 20,
    LOCAL_ROUND = 32 << 20,
    MIN_CHUNK = 16 << 10,
    SLICE_UNIT = 4096, /* Bytes. A small reduction is one rank's alone. */
};

/* What a rank tells the others before a collective. */
typedef struct {
    Signature signature;
    Element scalar;
} Announcement;

/* A communicator's scratch memory. */
typedef struct {
    size_t chunk_size;
    Announcement own, *announcements;
    Operand *operands;
    const Message **arrivals;
    char *chunks; /* One for each rank. */
} Scratch;

static Scratch *new_scratch(const Team *team)
{
    size_t ranks = (size_t)team->size;
    size_t chunk_size = round_up(MAX((team->link ? LINKED_ROUND : LOCAL_ROUND) / ranks, MIN_CHUNK), SLICE_UNIT);
    size_t tables =
        round_up(sizeof(Scratch) + ranks * (sizeof(Announcement) + sizeof(Operand) + sizeof(Message *)), SLICE_UNIT);
    Scratch *scratch = aligned_alloc(SLICE_UNIT, tables + ranks * chunk_size);
    if (scratch) {
        *scratch = (Scratch){chunk_size, .announcements = (Announcement *)(scratch + 1)};
        scratch->operands = (Operand *)(scratch->announcements + ranks);
        scratch->arrivals = (const Message **)(scratch->operands + ranks);
        scratch->chunks = (char *)scratch + tables;
    }
    return scratch;
}

static Exchange exchange_for(const Operation *operation)
{
    return (Exchange){operation->comm->member, CHANNEL_COLLECTIVE, flow_name(operation->signature.flow), NULL};
}

/* ---- Agreeing ---- */

typedef struct {
    char text[128];
} Description;

static Description describe(const Signature *s)
{
    static const char *const ops[] = {", ncclSum", ", ncclProd", ", ncclMax",
                                      ", ncclMin", ", ncclAvg",  ", a scaled sum"};
    Description description;
    char root[32] = "";
    if (s->flow & (FROM_ROOT | TO_ROOT))
        snprintf(root, sizeof root, ", root %d", s->root);
    snprintf(description.text, sizeof description.text, "%s(%zu of %s%s%s)", flow_name(s->flow), s->count,
             type_name(s->type), s->flow & REDUCES ? ops[s->op] : "", root);
    return description;
}

/* Types matter only to a reduction. Other calls move bytes. */
static bool agree(const Signature *a, const Signature *b)
{
    return a->flow == b->flow && a->op == b->op && a->root == b->root && piece_size(a) == piece_size(b) &&
           (a->type == b->type || !(a->flow & REDUCES));
}

/* A rank that agrees with more than half of all, if there is one (Boyer and Moore's vote). */
static int find_majority(const Announcement *all, int size)
{
    int candidate = 0;
    for (int rank = 0, lead = 0; rank < size; rank++) {
        candidate = lead ? candidate : rank;
        lead += agree(&all[rank].signature, &all[candidate].signature) ? 1 : -1;
    }
    return candidate;
}

static bool reach_agreement(const Operation *operation, Scratch *scratch)
{
    const Scale *scale = &operation->scale;
    const Announcement *all = scratch->announcements;
    scratch->own = (Announcement){operation->signature, scale->value};
    if (scale->pointer)
        memcpy(&scratch->own.scalar, scale->pointer, type_size(scale->type));
    if (!exchange_with_all(exchange_for(operation), &scratch->own, scratch->announcements, sizeof *all))
        return false;
    int usual = find_majority(all, operation->comm->size);
    for (int rank = 0; rank < operation->comm->size; rank++) {
        if (!agree(&all[rank].signature, &all[usual].signature)) {
            team_fail(operation->comm->member->team, ncclInvalidUsage,
                      "mismatched collectives: rank %d called %s, but rank %d called %s", rank,
                      describe(&all[rank].signature).text, usual, describe(&all[usual].signature).text);
            return false;
        }
    }
    return true;
}

/* ---- Moving ---- */

static bool move(const Operation *operation)
{
    const Signature *s = &operation->signature;
    int me = operation->comm->rank, ranks = operation->comm->size;
    size_t size = piece_size(s);
    Exchange exchange = exchange_for(operation);
    for (int turn = 1; turn <= ranks; turn++) {
        int to = (me + turn) % ranks, from = (me + ranks - turn) % ranks;
        if (is_source(s, me) && is_target(s, to))
            exchange_send(&exchange, to, operation->input + (s->flow & SCATTERS ? (size_t)to * size : 0), size);
        if (is_source(s, from) && is_target(s, me))
            exchange_receive(&exchange, from, operation->output + (s->flow & GATHERS ? (size_t)from * size : 0), size);
    }
    return exchange_finish(&exchange);
}

/* ---- Reducing ---- */

/* One chunk of each rank's slice. All are in bytes. */
typedef struct {
    const Operation *operation;
    Scratch *scratch;
    size_t total, slice, offset;
} Round;

static size_t chunk_start(const Round *round, int rank) { return (size_t)rank * round->slice + round->offset; }

static size_t chunk_size(const Round *round, int rank)
{
    size_t start = chunk_start(round, rank), end = MIN((size_t)(rank + 1) * round->slice, round->total);
    return start < end ? MIN(end - start, round->scratch->chunk_size) : 0;
}

static char *room_for(const Round *round, int rank)
{
    return round->scratch->chunks + (size_t)rank * round->scratch->chunk_size;
}

static bool combine_chunk(const Round *round, char *result)
{
    const Operation *operation = round->operation;
    const Signature *s = &operation->signature;
    Scratch *scratch = round->scratch;
    int ranks = operation->comm->size;
    size_t size = chunk_size(round, operation->comm->rank);
    Exchange in = exchange_for(operation), out = in;
    for (int rank = 0; rank < ranks; rank++) {
        if (size)
            scratch->arrivals[rank] = exchange_borrow(&in, rank, room_for(round, rank), size);
        if (chunk_size(round, rank))
            exchange_send(&out, rank, operation->input + chunk_start(round, rank), chunk_size(round, rank));
    }
    if (exchange_wait(&in) && size) {
        for (int rank = 0; rank < ranks; rank++)
            scratch->operands[rank] = (Operand){scratch->arrivals[rank]->bytes, scratch->announcements[rank].scalar};
        combine(result, scratch->operands, ranks, size / type_size(s->type), type_in_cuda(s->type), s->op, true);
    }
    exchange_end(&in);
    return exchange_finish(&out);
}

static bool share_chunk(const Round *round, const char *result)
{
    const Operation *operation = round->operation;
    int me = operation->comm->rank;
    Exchange exchange = exchange_for(operation);
    for (int rank = 0; rank < operation->comm->size; rank++) {
        if (rank != me && is_target(&operation->signature, rank) && chunk_size(round, me))
            exchange_send(&exchange, rank, result, chunk_size(round, me));
        if (rank != me && is_target(&operation->signature, me) && chunk_size(round, rank))
            exchange_receive(&exchange, rank, operation->output + chunk_start(round, rank), chunk_size(round, rank));
    }
    return exchange_finish(&exchange);
}

static bool reduce(const Operation *operation, Scratch *scratch)
{
    const Signature *s = &operation->signature;
    int me = operation->comm->rank;
    size_t size = piece_size(s), ranks = (size_t)operation->comm->size;
    bool scatters = s->flow & SCATTERS;
    Round round = {operation, scratch, scatters ? size * ranks : size,
                   scatters ? size : round_up(divide_up(size, ranks), SLICE_UNIT), 0};
    for (; round.offset < round.slice; round.offset += scratch->chunk_size) {
        char *result = is_target(s, me) ? operation->output + (scatters ? round.offset : chunk_start(&round, me))
                                        : room_for(&round, me);
        if (!combine_chunk(&round, result) || (!scatters && !share_chunk(&round, result)))
            return false;
    }
    return true;
}

/* ---- A communicator's part of a group ---- */

static bool run_collective(const Operation *operation)
{
    ncclComm_t comm = operation->comm;
    if (!comm->scratch && !(comm->scratch = new_scratch(comm->member->team))) {
        team_fail(comm->member->team, ncclSystemError, "rank %d is out of memory", comm->rank);
        return false;
    }
    return reach_agreement(operation, comm->scratch) &&
           (operation->signature.flow & REDUCES ? reduce(operation, comm->scratch) : move(operation));
}

static bool run_stage(ncclComm_t comm, const Operation *operations, const Operation *end)
{
    Exchange sends = {comm->member, CHANNEL_PAIR, "ncclSend", NULL};
    Exchange receives = {comm->member, CHANNEL_PAIR, "ncclRecv", NULL};
    for (const Operation *o = operations; o < end; o++) {
        if (o->comm == comm && o->signature.flow == TO_PEER)
            exchange_send(&sends, o->signature.root, o->input, piece_size(&o->signature));
        if (o->comm == comm && o->signature.flow == FROM_PEER)
            exchange_receive(&receives, o->signature.root, o->output, piece_size(&o->signature));
    }
    for (const Operation *o = operations; o < end; o++)
        if (o->comm == comm && !(o->signature.flow & (TO_PEER | FROM_PEER)) && !run_collective(o))
            break;
    exchange_finish(&receives);
    return exchange_finish(&sends);
}

static bool reads_output(const Operation *reader, const Operation *writer)
{
    HeddleRange read[OPERATION_RANGES], written[OPERATION_RANGES];
    operation_ranges(reader, read);
    operation_ranges(writer, written);
    size_t input_size = read[RANGE_INPUT].size, output_size = written[RANGE_OUTPUT].size;
    uintptr_t input = (uintptr_t)reader->input, output = (uintptr_t)writer->output;
    return MAX(input, output) < MIN(input + input_size, output + output_size);
}

/* The first nested group that reads what one from `start` on writes. */
static const Operation *end_of_stage(const Operation *start, const Operation *end)
{
    for (const Operation *reader = start, *group = start; reader < end; reader++) {
        group = reader->inner_group == group->inner_group ? group : reader;
        for (const Operation *writer = start; writer < group; writer++)
            if (reads_output(reader, writer))
                return group;
    }
    return end;
}

static bool run_all(ncclComm_t comm, const Operation *operations, const Operation *end)
{
    for (const Operation *start = operations, *next; start < end; start = next)
        if (!run_stage(comm, start, next = end_of_stage(start, end)))
            return false;
    return true;
}

void operations_run(ncclComm_t comm, const Operation *operations, size_t count)
{
    pthread_mutex_lock(&comm->running);
    if (comm->member && !run_all(comm, operations, operations + count))
        comm_report_failure(comm);
    if (!comm->member && !comm->knows_of_failure) {
        complain(ncclInvalidUsage, "a graph runs an operation of a communicator that has been destroyed");
        comm_report_failure(comm);
    }
    pthread_mutex_unlock(&comm->running);
}
