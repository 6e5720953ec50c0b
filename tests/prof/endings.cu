// Ends while its kernels are at work: by returning, or with an argument by a signal.
#include <csignal>

__global__ void count(volatile int *x, int limit)
{
    for (int i = 0; i < limit; i++)
        x[threadIdx.x] = i;
}

__global__ void forever(volatile int *has_started)
{
    for (;;)
        *has_started = 1;
}

int main(int argc, char **)
{
    int *x;
    cudaMallocHost(&x, 32 * sizeof *x);
    *x = 0;
    if (argc > 1) {
        forever<<<1, 1>>>(x);
        while (!*(volatile int *)x) {
        }
        raise(SIGTERM);
    }
    for (int i = 0; i < 2; i++)
        count<<<1, 32>>>(x, 100000);
}
