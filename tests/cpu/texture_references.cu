// Texture and surface references, as programs wrote them before CUDA 12.
#include <vector>

texture<float> line;
static texture<uchar2, 2, cudaReadModeNormalizedFloat> pitched;
namespace image
{
texture<float, cudaTextureType2D, cudaReadModeElementType> plane;
}
surface<void, cudaSurfaceType2D> canvas;

enum { W = 8, H = 4, PITCH = 512 };

__device__ float twice(texture<float> from, int i) { return 2 * tex1Dfetch(from, i); }

__global__ void paint(float scale)
{
    surf2Dwrite(scale * threadIdx.x + 100 * threadIdx.y, canvas, 4 * threadIdx.x, threadIdx.y);
}

__global__ void sample(float *out)
{
    int texture = 3, surface = 5; // Still plain words.
    float written;
    surf2Dread(&written, canvas, 4 * 2, 1);
    out[0] = twice(line, texture < surface ? texture : surface);
    out[1] = tex1Dfetch(line, 4 * W);
    out[2] = tex2D(pitched, 1, 1).y;
    out[3] = tex2D(image::plane, 1 + 2.f / W, 1.5f / H);
    out[4] = tex2Dgather(image::plane, 1.f / W, 1.f / H).y;
    out[5] = written;
}

int main()
{
    std::vector<float> numbers;
    for (int i = 0; i < 8 * W; i++)
        numbers.push_back(i + 0.5f);
    float *memory, *out, results[6];
    unsigned char *bytes;
    cudaMalloc(&memory, 8 * W * sizeof(float));
    cudaMalloc(&out, sizeof results);
    cudaMalloc(&bytes, PITCH * H);
    cudaMemcpy(memory, numbers.data(), 8 * W * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(bytes, 0, PITCH * H);
    cudaMemset(bytes + PITCH + 3, 51, 1);
    cudaArray *array;
    cudaMallocArray(&array, &image::plane.channelDesc, W, H, cudaArraySurfaceLoadStore);

    image::plane.normalized = true;
    image::plane.filterMode = cudaFilterModeLinear;
    image::plane.addressMode[0] = cudaAddressModeWrap;
    cudaBindTexture(0, line, memory, W * sizeof(float));
    cudaBindTexture2D(NULL, pitched, bytes, W, H, PITCH);
    cudaBindTextureToArray(image::plane, array);
    cudaBindSurfaceToArray(canvas, array);

    // A launch keeps the bindings that it was made with.
    paint<<<1, dim3(W, H)>>>(10);
    for (int round = 0; round < 2; round++) {
        sample<<<1, 1>>>(out);
        cudaBindTexture(0, line, memory);
        cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
        for (float result : results)
            printf("%g ", result);
        printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    }
    printf("unbind: %s\n", cudaGetErrorName(cudaUnbindTexture(line)));
    textureReference stray = {};
    printf("not a reference: %s\n", cudaGetErrorName(cudaUnbindTexture(&stray)));
}
