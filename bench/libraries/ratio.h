// Timing a library's call against a peer's. The two take turns, so that both meet the same machine.
#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <thread>

#define CHECK(call) check((int)(call), #call)

inline void check(int status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "status %d from %s\n", status, call);
        exit(1);
    }
}

// A routine of the OpenBLAS that has threads of its own.
template <class Function> Function *openblas(const char *name)
{
    static void *library = dlopen(OPENBLAS, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    void *function = library ? dlsym(library, name) : nullptr;
    check(!function, "dlsym in " OPENBLAS "; `scripts/setup bench` installs it");
    return (Function *)function;
}

// The best of the calls in one turn. The pause lets the other side's threads stop spinning.
template <class Run> double seconds(Run run)
{
    using Clock = std::chrono::steady_clock;
    std::this_thread::sleep_for(std::chrono::milliseconds(120));
    std::chrono::duration<double> best(1e30), total(0);
    for (int calls = 0; calls < 2 || total.count() < 0.05; calls++) {
        auto start = Clock::now();
        run();
        CHECK(cudaDeviceSynchronize());
        std::chrono::duration<double> time = Clock::now() - start;
        best = std::min(best, time);
        total += time;
    }
    return best.count();
}

// Prints the best of several times for each, and our speed as a multiple of the peer's.
template <class Ours, class Peer>
void compare(const char *name, Ours ours, const char *peer_name, Peer peer, double goal)
{
    double our_time = 1e30, peer_time = 1e30;
    for (int round = 0; round < 7; round++) {
        our_time = std::min(our_time, seconds(ours));
        peer_time = std::min(peer_time, seconds(peer));
    }
    printf("%-24s %8.2f ms   %-18s %8.2f ms   %.2fx (goal %.2fx)\n", name, our_time * 1e3, peer_name, peer_time * 1e3,
           peer_time / our_time, goal);
    fflush(stdout);
}
