/* Many threads, and many calls. Under a sanitizer, this is the test that matters. */
#include "fixture.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 16, STREAMS = 4, ROUNDS = 25 };

static CUlibrary library;
static CUevent shared_event;

/* cmocka's assertions are for one thread. */
#define EXPECT(...) (failures += (__VA_ARGS__) != CUDA_SUCCESS && fprintf(stderr, "failed: %s\n", #__VA_ARGS__))

static atomic_int failures, host_calls;

static void count_call(void *unused) { host_calls++; }

/* One number travels through all the thread's streams, with an event between each two. */
static void relay(CUfunction function, const CUstream *streams, CUevent event)
{
    CUdeviceptr number;
    unsigned value = 0;
    EXPECT(cuMemAllocAsync(&number, 4, streams[0]));
    EXPECT(cuMemcpyHtoDAsync(number, &value, 4, streams[0]));
    for (unsigned i = 0; i < STREAMS; i++) {
        EXPECT(cuStreamWaitEvent(streams[i], event, 0));
        EXPECT(launch(function, streams[i], number, i + 1));
        EXPECT(cuEventRecord(event, streams[i]));
    }
    EXPECT(cuLaunchHostFunc(streams[1], count_call, NULL));
    EXPECT(cuMemcpyDtoHAsync(&value, number, 4, streams[STREAMS - 1]));
    EXPECT(cuMemFreeAsync(number, streams[STREAMS - 1]));
    failures += value != 1234;
}

static void replay(CUfunction function, CUstream stream)
{
    CUdeviceptr number;
    CUgraph graph;
    CUgraphExec executable;
    unsigned value = 0;
    EXPECT(cuMemAlloc(&number, 4));
    EXPECT(cuMemsetD32Async(number, 0, 1, stream));
    EXPECT(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    EXPECT(launch(function, stream, number, 5));
    EXPECT(cuStreamEndCapture(stream, &graph));
    EXPECT(cuGraphInstantiate(&executable, graph, 0));
    EXPECT(cuGraphLaunch(executable, stream));
    EXPECT(cuGraphLaunch(executable, stream));
    EXPECT(cuGraphExecDestroy(executable));
    EXPECT(cuGraphDestroy(graph));
    EXPECT(cuMemcpyDtoHAsync(&value, number, 4, stream));
    EXPECT(cuMemFree(number));
    failures += value != 55;
}

static void *work(void *unused)
{
    CUcontext primary;
    CUkernel kernel;
    EXPECT(cuDevicePrimaryCtxRetain(&primary, 0));
    EXPECT(cuCtxSetCurrent(primary));
    EXPECT(cuLibraryGetKernel(&kernel, library, "append"));
    for (int round = 0; round < ROUNDS; round++) {
        CUstream streams[STREAMS] = {CU_STREAM_PER_THREAD, NULL};
        CUevent event;
        EXPECT(cuStreamCreate(&streams[2], 0));
        EXPECT(cuStreamCreate(&streams[3], CU_STREAM_NON_BLOCKING));
        EXPECT(cuEventCreate(&event, 0));
        relay((CUfunction)kernel, streams, event);
        replay((CUfunction)kernel, streams[3]);
        EXPECT(cuEventRecord(shared_event, streams[2]));
        EXPECT(cuEventSynchronize(shared_event));
        EXPECT(launch(nothing, streams[2], 0, 0));
        EXPECT(cuEventDestroy(event));
        EXPECT(cuStreamDestroy(streams[2]));
        EXPECT(cuStreamDestroy(streams[3]));
    }
    EXPECT(cuDevicePrimaryCtxRelease(0));
    return NULL;
}

static void sixteen_threads_share_a_context(void **state)
{
    pthread_t threads[THREADS];
    OK(cuLibraryLoadData(&library, KERNELS, NULL, NULL, 0, NULL, NULL, 0));
    OK(cuEventCreate(&shared_event, 0));
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    OK(cuLibraryUnload(library));
    OK(cuCtxSynchronize());
    assert_int_equal(failures, 0);
    assert_int_equal(host_calls, THREADS * ROUNDS);
}

static long resident_bytes(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_int_equal(fscanf(file, "%*d %ld", &pages), 1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

static void churn(CUstream stream, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CUdeviceptr address;
        OK(launch(nothing, stream, 0, 0));
        OK(cuMemAllocAsync(&address, 1 + i % 3000, stream));
        OK(cuMemFreeAsync(address, stream));
        if (i % 4096 == 0) {
            OK(cuMemAlloc(&address, 1 + i));
            OK(cuMemFree(address));
        }
    }
    OK(cuStreamSynchronize(stream));
}

static void a_million_launches_and_allocations_leave_memory_flat(void **state)
{
    CUstream stream = new_stream(0);
    churn(stream, 20000);
    if (SANITIZED)
        skip(); /* A sanitizer holds on to freed memory. */
    long before = resident_bytes();
    churn(stream, 1000000);
    /* Eight bytes lost in each round would show. */
    assert_in_range(resident_bytes(), 0, before + (6 << 20));
}

int main(void)
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_threads_share_a_context),
        cmocka_unit_test(a_million_launches_and_allocations_leave_memory_flat),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
