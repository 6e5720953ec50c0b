// Thrust on 16 M keys beside the C++ library on one thread. Prints "name seconds seconds" lines.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

template <class Prepare, class Run> static double least_seconds(int rounds, Prepare prepare, Run run)
{
    double best = 1e30;
    for (int round = 0; round < rounds; round++) {
        prepare();
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        run();
        cudaDeviceSynchronize();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

int main()
{
    std::vector<unsigned> keys(1 << 24), host, back(keys.size());
    std::generate(keys.begin(), keys.end(), std::mt19937(1));
    thrust::device_vector<unsigned> device(keys.size());
    bool agree = true;
    auto compare = [&](const char *name, auto on_device, auto on_host) {
        double ours = least_seconds(4, [&] { thrust::copy(keys.begin(), keys.end(), device.begin()); }, on_device);
        double theirs = least_seconds(2, [&] { host = keys; }, on_host);
        thrust::copy(device.begin(), device.end(), back.begin());
        agree &= back == host;
        printf("%s %g %g\n", name, ours, theirs);
    };
    compare("sort", [&] { thrust::sort(device.begin(), device.end()); }, [&] { std::sort(host.begin(), host.end()); });
    compare(
        "reduce", [&] { device[0] = thrust::reduce(device.begin(), device.end()); },
        [&] { host[0] = std::accumulate(host.begin(), host.end(), 0u); });
    compare(
        "inclusive_scan", [&] { thrust::inclusive_scan(device.begin(), device.end(), device.begin()); },
        [&] { std::partial_sum(host.begin(), host.end(), host.begin()); });
    return !agree;
}
