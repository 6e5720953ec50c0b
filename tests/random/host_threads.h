// The third witness: a block of threads as plain host code, one coroutine each, with no part of Heddle in it.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <vector>

namespace host
{

enum State { READY, AT_BARRIER, IN_WARP, EXITED };

struct Thread {
    ucontext_t context;
    uint3 index;
    State state;
    unsigned mask;
    unsigned long long given;
    // What the last meeting gave: the lanes that came, and their values or the barrier's votes.
    unsigned present, yes_votes, voters;
    unsigned long long values[32];
};

static std::vector<Thread> threads;
static Thread *self;
static dim3 grid_size, block_size;
static uint3 block_index;
static ucontext_t scheduler;
static void (*body)();

static Thread &wait(State state, unsigned mask, unsigned long long value)
{
    self->state = state;
    self->mask = mask;
    self->given = value;
    swapcontext(&self->context, &scheduler);
    return *self;
}

static bool release_barrier()
{
    unsigned yes_votes = 0, voters = 0;
    for (Thread &thread : threads) {
        if (thread.state != AT_BARRIER && thread.state != EXITED)
            return false;
        voters += thread.state == AT_BARRIER;
        yes_votes += thread.state == AT_BARRIER && thread.given;
    }
    for (Thread &thread : threads) {
        thread.state = thread.state == EXITED ? EXITED : READY;
        thread.yes_votes = yes_votes;
        thread.voters = voters;
    }
    return voters;
}

static bool release_lanes(size_t first, unsigned mask)
{
    unsigned present = 0;
    for (size_t lane = 0; lane < 32 && first + lane < threads.size(); lane++) {
        const Thread &thread = threads[first + lane];
        if (!(mask >> lane & 1) || thread.state == EXITED)
            continue;
        if (thread.state != IN_WARP || thread.mask != mask)
            return false;
        present |= 1u << lane;
    }
    for (unsigned to = present; to; to &= to - 1) {
        Thread &thread = threads[first + __builtin_ctz(to)];
        thread.state = READY;
        thread.present = present;
        for (unsigned lane = 0; lane < 32; lane++)
            thread.values[lane] = present >> lane & 1 ? threads[first + lane].given : 0;
    }
    return true;
}

static void start_threads()
{
    enum { STACK_SIZE = 64 << 10 };
    static char stacks[1024][STACK_SIZE];
    threads.resize(block_size.x * block_size.y * block_size.z);
    for (unsigned i = 0; i < threads.size(); i++) {
        Thread &thread = threads[i];
        thread.index = {i % block_size.x, i / block_size.x % block_size.y, i / block_size.x / block_size.y};
        thread.state = READY;
        getcontext(&thread.context);
        thread.context.uc_stack = {stacks[i], 0, STACK_SIZE};
        makecontext(&thread.context, [] { body(), wait(EXITED, 0, 0); }, 0);
    }
}

static void run_block()
{
    start_threads();
    for (bool progress = true; progress;) {
        for (Thread &thread : threads)
            if (thread.state == READY)
                swapcontext(&scheduler, &(self = &thread)->context);
        progress = release_barrier();
        for (size_t i = 0; i < threads.size(); i++)
            if (threads[i].state == IN_WARP)
                progress |= release_lanes(i / 32 * 32, threads[i].mask);
    }
    for (const Thread &thread : threads) {
        if (thread.state != EXITED) {
            puts("the generator's fault: the kernel deadlocks as host code");
            exit(1);
        }
    }
}

static void run_grid(void (*kernel)(), dim3 grid, dim3 block)
{
    body = kernel;
    grid_size = grid;
    block_size = block;
    for (unsigned i = 0; i < grid.x * grid.y * grid.z; i++) {
        block_index = {i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y};
        run_block();
    }
}

} // namespace host
