#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <stdio.h>

int main(void)
{
    int runtime = 0, major = 0, minor = 0;
    cudaRuntimeGetVersion(&runtime);
    nvrtcVersion(&major, &minor);
    printf("%d %d.%d\n", runtime, major, minor);
    return cuInit(0);
}
