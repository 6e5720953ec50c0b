/* An item is a piece of the transfer's bytes, counted as if its rows lay end to end. */
#include "cpu/transfer.h"

#include <string.h>

enum { PIECE_SIZE = 128 << 10, PIECES_FOR_ONE_THREAD = 2 };

static size_t size_of(const Transfer *transfer) { return transfer->width * transfer->height * transfer->depth; }

static void fill(char *row, size_t column, size_t size, uint32_t pattern)
{
    char *to = row + column;
    if (pattern == (pattern & 0xff) * 0x01010101) {
        memset(to, (int)(pattern & 0xff), size);
        return;
    }
    uint32_t words[33];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = pattern;
    const char *from = (const char *)words + column % sizeof pattern;
    const size_t step = sizeof words - sizeof pattern;
    for (; size >= step; size -= step, to += step)
        memcpy(to, from, step);
    memcpy(to, from, size);
}

static void transfer_bytes(const Transfer *t, size_t at, size_t end)
{
    while (at < end) {
        size_t column = at % t->width, y = at / t->width % t->height, z = at / t->width / t->height;
        size_t size = MIN(t->width - column, end - at);
        char *row = t->to + z * t->to_slice + y * t->to_pitch;
        if (t->from)
            memmove(row + column, t->from + z * t->from_slice + y * t->from_pitch + column, size);
        else
            fill(row, column, size, t->pattern);
        at += size;
    }
}

/* CUDA leaves it undefined, but programs do shift an array down by a copy, and on a GPU that tends to work. */
static bool overlaps(const Transfer *transfer)
{
    uintptr_t to = (uintptr_t)transfer->to, from = (uintptr_t)transfer->from;
    return from && MAX(to, from) - MIN(to, from) < transfer->width;
}

static void run_pieces(Task *task, Share *share)
{
    const Transfer *transfer = CONTAINER_OF(task, Transfer, task);
    for (uint64_t first; share_next(share, &first); share->next = share->end)
        transfer_bytes(transfer, first * PIECE_SIZE,
                       share->end == task->count ? size_of(transfer) : share->end * PIECE_SIZE);
}

void transfer_prepare(Transfer *transfer)
{
    uint64_t pieces = divide_up(size_of(transfer), PIECE_SIZE);
    transfer->task.count = pieces <= PIECES_FOR_ONE_THREAD || overlaps(transfer) ? 1 : pieces;
    transfer->task.run = run_pieces;
    transfer->task.resident = 0;
}

void transfer_run(Transfer *transfer)
{
    transfer_prepare(transfer);
    if (transfer->task.count == 1)
        transfer_bytes(transfer, 0, size_of(transfer));
    else
        workers_run(&transfer->task);
}
