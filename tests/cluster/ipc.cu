// Memory and events that two processes share: by IPC handles, and by the shareable handles of pools and mappings.
// flags: -lcuda
#include "expect.h"

#include <cuda.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

__global__ void add(int *x, int amount) { x[threadIdx.x] += amount; }
__global__ void await(volatile int *flag)
{
    while (!*flag) {
    }
}

constexpr int N = 100;
constexpr size_t MAPPING = 2 << 20;
static int other;

struct Handles {
    cudaIpcMemHandle_t memory, flag;
    cudaIpcEventHandle_t event;
    cudaMemPoolPtrExportData pooled[2];
};

// Sends or receives the handles, and with them a file descriptor.
static void pass(bool sends, Handles *handles, int *file)
{
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof *file)] = {};
    iovec data = {handles, sizeof *handles};
    msghdr message = {nullptr, 0, &data, 1, control, sizeof control, 0};
    cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof *file);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), file, sizeof *file);
    EXPECT((sends ? sendmsg(other, &message, 0) : recvmsg(other, &message, 0)) == sizeof *handles);
    memcpy(file, CMSG_DATA(header), sizeof *file);
}

static int *map(CUmemGenericAllocationHandle physical)
{
    CUdeviceptr address;
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    OK(cuMemAddressReserve(&address, MAPPING, 0, 0, 0));
    OK(cuMemMap(address, MAPPING, 0, physical, 0));
    OK(cuMemSetAccess(address, MAPPING, &access, 1));
    return (int *)address;
}

// Of two allocations, only the second is from the pool whose descriptor it gives.
static int export_pools(Handles *handles)
{
    cudaMemPoolProps properties = {
        cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
    cudaMemPool_t pool;
    for (cudaMemPoolPtrExportData &data : handles->pooled) {
        void *memory;
        OK(cudaMemPoolCreate(&pool, &properties));
        OK(cudaMallocFromPoolAsync(&memory, N, pool, 0));
        OK(cudaMemset(memory, 9, N));
        OK(cudaMemPoolExportPointer(&data, memory));
    }
    int file;
    OK(cudaMemPoolExportToShareableHandle(&file, pool, cudaMemHandleTypePosixFileDescriptor, 0));
    return file;
}

static void import_pool(Handles *handles, int file)
{
    cudaMemPool_t pool;
    char *memory;
    OK(cudaMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)file, cudaMemHandleTypePosixFileDescriptor, 0));
    EXPECT(cudaMemPoolImportPointer((void **)&memory, pool, &handles->pooled[0]) == cudaErrorInvalidValue);
    OK(cudaMemPoolImportPointer((void **)&memory, pool, &handles->pooled[1]));
    EXPECT(holds(memory, N, [](size_t) { return 9; }));
}

static void owner(pid_t child)
{
    Handles handles = {};
    int pool = export_pools(&handles);
    pass(true, &handles, &pool);
    Buffer<int> memory(N, [](size_t i) { return i; }), flag(1);
    cudaEvent_t event;
    void *own;
    OK(cudaIpcGetMemHandle(&handles.memory, memory));
    OK(cudaIpcGetMemHandle(&handles.flag, flag));
    EXPECT(cudaIpcOpenMemHandle(&own, handles.memory, cudaIpcMemLazyEnablePeerAccess) != cudaSuccess);
    OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
    OK(cudaIpcGetEventHandle(&handles.event, event));

    int file, status;
    CUmemGenericAllocationHandle physical;
    CUmemAllocationProp properties = {
        CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    OK(cuMemCreate(&physical, MAPPING, &properties, 0));
    OK(cuMemExportToShareableHandle(&file, physical, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    int *mapped = map(physical);
    OK(cudaMemset(mapped, 0, N * sizeof(int)));

    await<<<1, 1>>>(flag);
    add<<<1, N>>>(memory, 10);
    OK(cudaEventRecord(event));
    pass(true, &handles, &file);
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(holds(memory, [](size_t i) { return i + 110; }));
    EXPECT(holds(mapped, N, [](size_t) { return 3; }));
}

static void guest()
{
    Handles handles;
    int file = -1, *memory, *again, *flag;
    cudaEvent_t event;
    pass(false, &handles, &file);
    import_pool(&handles, file);
    pass(false, &handles, &file);
    OK(cudaIpcOpenMemHandle((void **)&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    OK(cudaIpcOpenMemHandle((void **)&again, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    EXPECT(again == memory);
    OK(cudaIpcCloseMemHandle(again));
    OK(cudaIpcOpenMemHandle((void **)&flag, handles.flag, cudaIpcMemLazyEnablePeerAccess));
    OK(cudaIpcOpenEventHandle(&event, handles.event));

    EXPECT(cudaEventQuery(event) == cudaErrorNotReady);
    OK(cudaMemset(flag, 1, sizeof *flag));
    OK(cudaStreamWaitEvent(0, event));
    EXPECT(holds(memory, N, [](size_t i) { return i + 10; }));
    add<<<1, N>>>(memory, 100);
    OK(cudaIpcCloseMemHandle(memory));
    EXPECT(cudaIpcCloseMemHandle(memory) != cudaSuccess);

    CUmemGenericAllocationHandle physical;
    OK(cuMemImportFromShareableHandle(&physical, (void *)(intptr_t)file, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    add<<<1, N>>>(map(physical), 3);
    OK(cudaDeviceSynchronize());
}

int main()
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    int ends[2];
    OK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
    pid_t child = fork();
    other = ends[child == 0];
    alarm(60);
    child ? owner(child) : guest();
}
