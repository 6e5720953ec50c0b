// Runs the versions of a kernel that the command line names, or all of them, on square matrices.
#pragma once
#include "../check.h"

#include <algorithm>
#include <nvtx3/nvToolsExt.h>
#include <string>
#include <vector>

struct Version {
    std::string name;
    void (*launch)(const float *a, const float *b, float *result);
};

// The inputs. They are small integers, so every sum is exact.
inline float a_at(int row, int column) { return (row + 2 * column) % 7 - 3; }
inline float b_at(int row, int column) { return (3 * row + column) % 5 - 2; }

inline float *upload(int n, float (*at)(int row, int column))
{
    std::vector<float> host(n * n);
    for (int i = 0; i < n * n; i++)
        host[i] = at(i / n, i % n);
    float *device;
    CHECK(cudaMalloc(&device, sizeof(float) * n * n));
    CHECK(cudaMemcpy(device, host.data(), sizeof(float) * n * n, cudaMemcpyHostToDevice));
    return device;
}

inline bool is_right(const Version &version, int n, float (*expected)(int row, int column))
{
    nvtxRangePushA(version.name.c_str());
    float *a = upload(n, a_at), *b = upload(n, b_at), *result = upload(n, [](int, int) { return 0.0f; });
    version.launch(a, b, result);
    std::vector<float> host(n * n);
    CHECK(cudaMemcpy(host.data(), result, sizeof(float) * n * n, cudaMemcpyDeviceToHost));
    for (float *matrix : {a, b, result})
        CHECK(cudaFree(matrix));
    nvtxRangePop();

    bool right = true;
    for (int i = 0; i < n * n; i += 101)
        right &= host[i] == expected(i / n, i % n);
    return right;
}

inline int run(const std::vector<Version> &versions, int n, float (*expected)(int, int), int argc, char **argv)
{
    int ran = 0, wrong = 0;
    for (const Version &version : versions)
        if (argc < 2 || std::count(argv + 1, argv + argc, version.name)) {
            bool right = is_right(version, n, expected);
            printf("%s is %s\n", version.name.c_str(), right ? "right" : "wrong");
            ran++;
            wrong += !right;
        }
    if (!ran)
        fprintf(stderr, "there is no version named %s\n", argv[1]);
    return !ran || wrong;
}
