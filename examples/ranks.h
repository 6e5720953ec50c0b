// Starts MPI, and makes an NCCL communicator with one device for each process.
#pragma once
#include "check.h"

#include <mpi.h>
#include <nccl.h>

inline void check(ncclResult_t result, const char *file, int line)
{
    if (result == ncclSuccess)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, ncclGetErrorString(result), ncclGetLastError(nullptr));
    exit(EXIT_FAILURE);
}

struct Ranks {
    int me, count;
    ncclComm_t comm;
    cudaStream_t stream;

    Ranks()
    {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &me);
        MPI_Comm_size(MPI_COMM_WORLD, &count);

        MPI_Comm host;
        int on_host, devices;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
        MPI_Comm_rank(host, &on_host);
        MPI_Comm_free(&host);
        CHECK(cudaGetDeviceCount(&devices));
        CHECK(cudaSetDevice(on_host % devices));
        CHECK(cudaStreamCreate(&stream));

        ncclUniqueId id;
        if (me == 0)
            CHECK(ncclGetUniqueId(&id));
        MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
        CHECK(ncclCommInitRank(&comm, count, id, me));
    }

    ~Ranks()
    {
        CHECK(ncclCommDestroy(comm));
        CHECK(cudaStreamDestroy(stream));
        MPI_Finalize();
    }

    // Where a rank's share of so many things begins. It ends where the next rank's begins.
    int start(int things, int rank) const { return int(1LL * things * rank / count); }
};
