/* Reaching PEs on other hosts. Each PE has a thread that runs their errands, and that ends the job when a PE has died
 * or a barrier cannot end.
 *
 * Errands travel as messages and not as MPI's one-sided calls. Those are not atomic with the host's own accesses, and
 * Debian's Open MPI has none over TCP. */
#include "libs/nvshmem/pe.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { TAG_ERRAND, TAG_REPLY };
enum { MAX_ERRAND_SIZE = 4 << 20 };

static const double WATCH_INTERVAL = 0.05; /* Seconds. */

/* It goes out with the bytes of a put, and comes back with those of a get. */
typedef struct Errand {
    int action, op;
    uint64_t offset, size, value, expected;
    /* These mean something only to the PE that asks. */
    char *near;
    struct Errand *original;
    atomic_bool is_done;
} Errand;

static pthread_t thread;
static atomic_bool must_stop;

static void post(int other, int tag, const Errand *errand, const void *bytes)
{
    if (!transport->post(pe.link, other, tag, errand, sizeof *errand, bytes, bytes ? errand->size : 0))
        pe_fail("MPI fails between PE %d and PE %d", pe.link->rank, other);
}

static void serve(const Letter *letter)
{
    Errand *errand = letter->bytes;
    char *place = (char *)pe.header + errand->offset;
    HEDDLE_SHMEM_FENCE();
    if (errand->action == HEDDLE_SHMEM_put)
        memcpy(place, errand + 1, errand->size);
    if (errand->action == HEDDLE_SHMEM_word)
        errand->value = heddle_shmem_apply(place, errand->size, errand->op, errand->value, errand->expected);
    post(letter->sender, TAG_REPLY, errand, errand->action == HEDDLE_SHMEM_get ? place : NULL);
}

static void conclude(const Letter *letter)
{
    const Errand *reply = letter->bytes;
    if (reply->action == HEDDLE_SHMEM_get)
        memcpy(reply->near, reply + 1, reply->size);
    reply->original->value = reply->value;
    reply->original->is_done = true;
}

static bool read_letter(int tag)
{
    Letter letter;
    if (!transport->take(pe.link, tag, &letter))
        return false;
    (tag == TAG_ERRAND ? serve : conclude)(&letter);
    free(letter.bytes);
    return true;
}

/* ---- Asking. The answer does not depend on the other PE's program, so a kernel may wait for it on its worker. ---- */

static uint64_t ask(int other, Errand errand)
{
    errand.original = &errand;
    post(other, TAG_ERRAND, &errand, errand.action == HEDDLE_SHMEM_put ? errand.near : NULL);
    for (Patience patience = {0}; !errand.is_done;) {
        if (!read_letter(TAG_REPLY))
            patience_pause(&patience);
        if (patience_is_over(&patience))
            pe_fail("PE %d has had no answer from PE %d in %.0f s", pe.link->rank, other, patience.elapsed);
    }
    return errand.value;
}

static uint64_t offset_of(uint64_t address, uint64_t size, int other)
{
    const HeddleShmem *state = heddleShmemState();
    uint64_t offset = address - (uintptr_t)state;
    if (other < 0 || other >= state->pes)
        pe_fail("PE %d names PE %d of %d", state->pe, other, state->pes);
    if (offset > state->heap_size || size > state->heap_size - offset)
        pe_fail("PE %d names %zu bytes at %p on PE %d, which are not in the symmetric heap", state->pe, (size_t)size,
                (void *)(uintptr_t)address, other);
    return offset;
}

uint64_t service_far_word(uint64_t address, uint64_t size, uint64_t other, uint64_t op, uint64_t value,
                          uint64_t expected)
{
    if (op > HEDDLE_SHMEM_XOR)
        pe_fail("PE %d signals with the unknown operator %d", nvshmem_my_pe(), (int)op);
    return ask((int)other, (Errand){HEDDLE_SHMEM_word, (int)op, offset_of(address, size, (int)other), size, value,
                                    .expected = expected});
}

uint64_t service_far_move(uint64_t address, uint64_t size, uint64_t other, uint64_t action, uint64_t near,
                          uint64_t unused)
{
    uint64_t offset = offset_of(address, size, (int)other);
    for (uint64_t at = 0; at < size; at += MAX_ERRAND_SIZE)
        ask((int)other, (Errand){(int)action, .offset = offset + at, .size = MIN(size - at, MAX_ERRAND_SIZE),
                                 .near = (char *)(uintptr_t)(near + at)});
    return unused;
}

/* ---- The thread ---- */

static void watch(const HeddleShmem *state)
{
    for (int other = 0; other < state->pes; other++)
        if (pe.neighbours[other] && identity_is_dead(((const Header *)pe.neighbours[other])->identity))
            pe_fail("PE %d has died", other);
    barriers_watch();
}

static void *run(void *argument)
{
    const HeddleShmem *state = argument;
    bool has_far_pes = state->teams[NVSHMEM_TEAM_SHARED].size < state->pes;
    for (Patience idle = {0}, unwatched = {0}; !must_stop;) {
        if (has_far_pes && read_letter(TAG_ERRAND))
            idle = (Patience){0};
        else
            patience_pause(&idle);
        patience_note(&unwatched);
        if (unwatched.elapsed > WATCH_INTERVAL) {
            unwatched = (Patience){0};
            watch(state);
        }
    }
    return NULL;
}

bool service_start(Error *error)
{
    must_stop = false;
    return !pe.link || pthread_create(&thread, NULL, run, &pe.header->state) == 0 ||
           error_set(error, ERROR_SYSTEM, "cannot start a thread");
}

void service_stop(void)
{
    must_stop = true;
    if (pe.link)
        pthread_join(thread, NULL);
}
