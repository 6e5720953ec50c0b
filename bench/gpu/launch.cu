// What the runtime adds to a launch: the host's time for each of many empty kernels, and for one with the wait for it.
// peer: nvcc
#include "harness.h"

#include <chrono>

__global__ void count(int *launches) { ++*launches; }

int main()
{
    constexpr int LAUNCHES = 500, ROUNDS = 200; // Fewer than the driver's queue holds.
    for (bool waits : {false, true}) {
        Array<int> launches(1, 0);
        cudaStream_t stream = timed_stream();
        std::vector<double> times(waits ? ROUNDS / 10 : ROUNDS);
        for (double &time : times) {
            auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < LAUNCHES; i++) {
                count<<<1, 1, 0, stream>>>(launches);
                if (waits)
                    CHECK(cudaStreamSynchronize(stream));
            }
            time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / LAUNCHES;
            CHECK(cudaStreamSynchronize(stream));
        }
        std::sort(times.begin(), times.end());
        double missed = std::abs(launches.on_host()[0] - int(times.size()) * LAUNCHES);
        report({waits ? "launch and wait" : "launch", "ns", times[times.size() / 2], 1e9, missed, 0, 1});
    }
}
