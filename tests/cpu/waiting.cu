// Blocks that wait for earlier blocks, for later ones, for another stream and for the host.
#include <cfenv>

__device__ unsigned turn, arrived, ball;

__global__ void in_order(unsigned *out)
{
    if (threadIdx.x == 0) {
        while (atomicAdd(&turn, 0) != blockIdx.x) {
        }
        *out = *out * 3 + blockIdx.x;
        __threadfence();
        atomicAdd(&turn, 1);
    }
}

// A barrier of the program's own, which counts on all blocks being resident.
__global__ void all_at_once(unsigned *out, unsigned rounds)
{
    __shared__ unsigned own;
    own = blockIdx.x;
    for (unsigned round = 1; round <= rounds; round++) {
        __syncthreads();
        if (threadIdx.x == 0) {
            atomicAdd(&arrived, 1);
            while (*(volatile unsigned *)&arrived < round * gridDim.x)
                __nanosleep(100);
        }
        __syncthreads();
    }
    atomicAdd(out, own);
}

// The whole block goes round the polling loop, through barriers.
__global__ void rally(unsigned side)
{
    for (unsigned stroke = side; stroke < 20; stroke += 2) {
        while (!__syncthreads_or(*(volatile unsigned *)&ball >= stroke)) {
        }
        if (blockIdx.x == 0 && threadIdx.x == 0)
            atomicAdd(&ball, 1);
    }
}

__global__ void hold(volatile int *flag)
{
    while (!*flag) {
    }
}

__global__ void add(float *out, float a, float b) { *out = a + b; }

template <class T> static T take(T *memory)
{
    T value;
    cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    cudaMemset(memory, 0, sizeof value);
    return value;
}

int main()
{
    unsigned *out, wanted = 0;
    cudaMalloc(&out, sizeof *out);
    take(out);
    for (unsigned block = 0; block < 5000; block++)
        wanted = wanted * 3 + block;
    in_order<<<5000, 32>>>(out);
    printf("in order: %d\n", take(out) == wanted);

    all_at_once<<<100, 64>>>(out, 5);
    printf("all at once: %u\n", take(out));

    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (unsigned side = 0; side < 2; side++)
        rally<<<8, 64, 0, streams[side]>>>(side);
    cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(&wanted, ball, sizeof wanted);
    printf("strokes: %u\n", wanted);

    volatile int *flag;
    cudaMallocHost((void **)&flag, sizeof *flag);
    *flag = 0;
    fesetround(FE_UPWARD);
    add<<<1, 1, 0, streams[1]>>>((float *)out, 0, 0); // A GPU loads no kernel while another runs.
    hold<<<16, 32, 0, streams[0]>>>(flag);
    add<<<1, 1, 0, streams[1]>>>((float *)out, 1, 1e-20f);
    cudaStreamSynchronize(streams[1]);
    printf("held: %s\n", cudaGetErrorName(cudaStreamQuery(streams[0])));
    *flag = 1;
    printf("rounded to nearest: %d %s\n", take((float *)out) == 1, cudaGetErrorName(cudaDeviceSynchronize()));
}
