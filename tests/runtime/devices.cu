// When the runtime starts a context, its flags, and resets by either API or another thread.
// flags: -lcuda
#include "report.h"

#include <cuda.h>
#include <thread>

static int primary_is_active()
{
    unsigned flags;
    int active = -1;
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    return active;
}

static cudaError_t allocate_and_free()
{
    void *pointer;
    cudaError_t error = cudaMalloc(&pointer, 16);
    return error ? error : cudaFree(pointer);
}

int main()
{
    int device = -1, rate = 0;
    unsigned flags = 0;
    cudaDeviceProp properties, wanted = {};
    result("get device", cudaGetDevice(&device));
    result("properties", cudaGetDeviceProperties(&properties, 0));
    cudaDeviceGetAttribute(&rate, cudaDevAttrMaxTexture2DLayeredLayers, 0);
    value("they agree with the attributes", rate == properties.maxTexture2DLayered[2]);
    wanted.major = 7;
    result("choose", cudaChooseDevice(&device, &wanted));
    result("flags", cudaGetDeviceFlags(&flags));
    value("  are", flags);
    value("a context has started", primary_is_active());
    result("two ways to wait", cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    result("unknown flags", cudaSetDeviceFlags(0x100));
    result("set flags", cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    result("set device", cudaSetDevice(0));
    value("a context has started", primary_is_active());
    cudaGetDeviceFlags(&flags);
    value("flags", flags);
    result("set flags while it runs", cudaSetDeviceFlags(cudaDeviceScheduleYield));
    result("its own peer", cudaDeviceEnablePeerAccess(0, 0));
    result("a missing peer", cudaDeviceEnablePeerAccess(99, 0));
    result("valid devices with a missing one", cudaSetValidDevices(&(device = 99), 1));
    result("start a missing device", cudaInitDevice(99, 0, 0));
    result("memory with no answers wanted", cudaMemGetInfo(nullptr, nullptr));

    result("reset", cudaDeviceReset());
    value("a context is running", primary_is_active());
    result("get device", cudaGetDevice(&device));
    result("allocate", allocate_and_free());
    std::thread([] { result("reset by another thread", cudaDeviceReset()); }).join();
    result("allocate", allocate_and_free());
    value("reset by the driver API", cuDevicePrimaryCtxReset(0));
    result("allocate", allocate_and_free());
    cuCtxSetCurrent(nullptr);
    result("allocate with no context current", allocate_and_free());

    static volatile bool go;
    cudaLaunchHostFunc(
        0,
        [](void *) {
            while (!go)
                std::this_thread::yield();
        },
        nullptr);
    cudaError_t answer = cudaStreamQuery(0), last = cudaPeekAtLastError();
    go = true;
    result("a busy stream", answer);
    result("leaves as the last error", last);
    cudaDeviceSynchronize();

    char *rows, bytes[12];
    cudaMalloc(&rows, 64);
    cudaMemset(rows, 0, 64);
    result("fill part of each slice", cudaMemset3D(make_cudaPitchedPtr(rows, 2, 2, 3), 7, make_cudaExtent(1, 2, 2)));
    result("fill more rows than a slice has",
           cudaMemset3D(make_cudaPitchedPtr(rows, 2, 2, 3), 7, make_cudaExtent(1, 4, 2)));
    result("copy to a peer that is itself", cudaMemcpyPeer(rows + 32, 0, rows, 0, 12));
    result("copy to a missing peer", cudaMemcpyPeer(rows + 32, 99, rows, 0, 12));
    cudaMemcpy(bytes, rows + 32, 12, cudaMemcpyDeviceToHost);
    values("  holds", bytes, 12);
    result("host to host", cudaMemcpy(bytes, "abc", 4, cudaMemcpyHostToHost));
    puts(bytes);
}
