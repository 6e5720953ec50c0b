/* What NVSHMEM adds to OpenSHMEM: other ways to start, and launching kernels that wait for each other. The calls that
 * end in _warp, _block and _on_stream come with their plain forms. */
#pragma once
#include "calls.h"

enum { NVSHMEMX_SUCCESS, NVSHMEMX_ERROR_INVALID_VALUE, NVSHMEMX_ERROR_OUT_OF_MEMORY, NVSHMEMX_ERROR_NOT_SUPPORTED };
enum { NVSHMEMX_INIT_WITH_MPI_COMM = 1 << 1, NVSHMEMX_INIT_WITH_SHMEM = 1 << 2, NVSHMEMX_INIT_WITH_UNIQUEID = 1 << 3 };
enum { NVSHMEM_STATUS_NOT_INITIALIZED, NVSHMEM_STATUS_IS_BOOTSTRAPPED, NVSHMEM_STATUS_IS_INITIALIZED };

typedef struct {
    int version;
    char internal[124];
} nvshmemx_uniqueid_t;

typedef struct {
    int version;
    void *mpi_comm; /* Points to an MPI_Comm. */
    int pe, pes;    /* Set by nvshmemx_set_attr_uniqueid_args. */
} nvshmemx_init_attr_t;

#define NVSHMEMX_UNIQUEID_INITIALIZER {1, {0}}
#define NVSHMEMX_INIT_ATTR_INITIALIZER {1, NULL, 0, 0}

#ifdef __cplusplus
extern "C" {
#endif

int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t *attributes);
int nvshmemx_init_status(void);

/* With an id, the PEs must be all the processes of the job, in any order. */
int nvshmemx_get_uniqueid(nvshmemx_uniqueid_t *id);
int nvshmemx_set_attr_uniqueid_args(int pe, int pes, const nvshmemx_uniqueid_t *id, nvshmemx_init_attr_t *attributes);

#ifdef __cplusplus
}
#endif

static inline int nvshmemx_set_attr_mpi_comm_args(void *mpi_comm, nvshmemx_init_attr_t *attributes)
{
    attributes->mpi_comm = mpi_comm;
    return NVSHMEMX_SUCCESS;
}

/* How many blocks a cooperative launch of the kernel may have. */
static inline int nvshmemx_collective_launch_query_gridsize(const void *kernel, dim3 block, void **arguments,
                                                            size_t shared_size, int *blocks)
{
    int device, processors, threads = (int)(block.x * block.y * block.z);
    (void)arguments;
    if (cudaGetDevice(&device) || cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device) ||
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_size))
        return NVSHMEMX_ERROR_INVALID_VALUE;
    *blocks *= processors;
    return NVSHMEMX_SUCCESS;
}

/* An empty grid stands for the largest. One that was sized for a GPU is launched plainly, as blocks may wait for each
 * other on the CPU device all the same. */
static inline int nvshmemx_collective_launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                             size_t shared_size, cudaStream_t stream)
{
    int most, status = nvshmemx_collective_launch_query_gridsize(kernel, block, arguments, shared_size, &most);
    if (status != NVSHMEMX_SUCCESS)
        return status;
    if (!grid.x || !grid.y || !grid.z)
        grid.x = (unsigned)most, grid.y = grid.z = 1;
    cudaError_t result = (uint64_t)grid.x * grid.y * grid.z <= (uint64_t)most
                             ? cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_size, stream)
                             : cudaLaunchKernel(kernel, grid, block, arguments, shared_size, stream);
    return result == cudaSuccess ? NVSHMEMX_SUCCESS : NVSHMEMX_ERROR_INVALID_VALUE;
}
