// NCCL's status codes for bad devices, peers and operators, and for a group that holds a bad call.
// flags: -lnccl
#include <cstdio>
#include <cstdlib>
#include <nccl.h>

int main()
{
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("NCCL_IB_DISABLE", "1", 1);
    setenv("NCCL_RAS_ENABLE", "0", 1);
    unsetenv("NCCL_DEBUG");
    ncclComm_t comms[2];
    int same[] = {0, 0}, absent[] = {0, 5};
    printf("a device as its own peer: %d\n", cudaDeviceEnablePeerAccess(0, 0));
    cudaGetLastError();
    printf("one device twice: %d\n", ncclCommInitAll(comms, 2, same));
    printf("no such device: %d\n", ncclCommInitAll(comms, 2, absent));
    cudaGetLastError();
    printf("one device: %d\n", ncclCommInitAll(comms, 1, nullptr));

    float *x;
    ncclComm_t comm = comms[0];
    cudaMalloc(&x, sizeof *x);
    printf("no such peer: %d\n", ncclSend(x, 1, ncclFloat, 3, comm, 0));
    printf("no such operator: %d\n", ncclAllReduce(x, x, 1, ncclFloat, (ncclRedOp_t)9, comm, 0));
    printf("destroying ncclSum: %d\n", ncclRedOpDestroy(ncclSum, comm));
    ncclGroupStart();
    ncclSend(x, 1, ncclFloat, 3, comm, 0);
    printf("a group with a bad call: %d\n", ncclGroupEnd());
    printf("finalise: %d\n", ncclCommFinalize(comm));
    printf("destroy: %d\n", ncclCommDestroy(comm));
    printf("destroy null: %d\n", ncclCommDestroy(nullptr));
}
