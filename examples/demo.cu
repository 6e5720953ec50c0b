// Traces light around a black hole and its disc of hot gas, adds a lens's glow, and writes a PNG.
//
//     heddle run examples/demo.cu -lpng -- demo.png [WIDTH]
//
// Lengths are in units of the event horizon's radius. The disc lies in the plane y = 0.
#include "check.h"

#include <png.h>
#include <vector>

constexpr float DISC_INNER = 2.6f, DISC_OUTER = 12, FAR = 30;
constexpr int MAX_STEPS = 400, SAMPLES = 4;

__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 cross(float3 a, float3 b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
__device__ float3 normalize(float3 a) { return a * rsqrtf(dot(a, a)); }
__device__ float mix(float a, float b, float t) { return a + (b - a) * t; }

__device__ float smoothstep(float from, float to, float x)
{
    float t = __saturatef((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

// A number in [0, 1) for each point of a lattice.
__device__ float hash(int x, int y, int z)
{
    unsigned bits = x * 0x8da6b343u ^ y * 0xd8163841u ^ z * 0xcb1ab31fu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (bits >> 8) * 0x1p-24f;
}

__device__ float noise(float3 p)
{
    int x = floorf(p.x), y = floorf(p.y), z = floorf(p.z);
    float u = smoothstep(0, 1, p.x - x), v = smoothstep(0, 1, p.y - y), w = smoothstep(0, 1, p.z - z);
    auto layer = [&](int at) {
        return mix(mix(hash(x, y, at), hash(x + 1, y, at), u), mix(hash(x, y + 1, at), hash(x + 1, y + 1, at), u), v);
    };
    return mix(layer(z), layer(z + 1), w);
}

__device__ float clouds(float3 p)
{
    float sum = 0, weight = 0.5f;
#pragma unroll 1
    for (int octave = 0; octave < 4; octave++, weight *= 0.55f, p = p * 2.1f)
        sum += weight * noise(p);
    return sum;
}

__device__ float3 sky(float3 direction)
{
    float3 p = direction * 130;
    int x = floorf(p.x), y = floorf(p.y), z = floorf(p.z);
    float3 offset = {p.x - x - 0.5f, p.y - y - 0.5f, p.z - z - 0.5f};
    float size = smoothstep(0.93f, 1.02f, hash(x, y, z)), warmth = hash(z, x, y);
    float star = 3 * size * size * size * __expf(-45 * dot(offset, offset));
    float haze = smoothstep(0.35f, 0.95f, clouds(direction * 3.5f));
    return float3{0.6f + 0.4f * warmth, 0.8f, 1.2f - 0.5f * warmth} * star + float3{0.012f, 0.014f, 0.04f} * haze;
}

// The light that leaves the disc at `place` along a ray, and how much of the light behind it the gas blocks.
__device__ float3 disc(float3 place, float radius, float3 direction, float *opacity)
{
    // Gas further in orbits faster, which winds its clouds into streaks.
    float sine, cosine;
    __sincosf(9 * rsqrtf(radius), &sine, &cosine);
    float across = (place.x * cosine - place.z * sine) / radius, along = (place.x * sine + place.z * cosine) / radius;
    float streaks = smoothstep(0.2f, 0.85f, clouds({2.2f * across, 2.2f * along, 2.4f * radius}));
    float density = smoothstep(DISC_INNER, DISC_INNER + 0.7f, radius) * smoothstep(DISC_OUTER, 5.5f, radius);
    *opacity = __saturatef(density * (0.35f + 1.1f * streaks));

    // Gas that comes towards us is bluer and brighter; gas deep in the well is redder and dimmer.
    float3 velocity = float3{-place.z, 0, place.x} * (rsqrtf(2 * radius - 2) / radius);
    float shift = sqrtf((1 - dot(velocity, velocity)) * (1 - 1 / radius)) / (1 - 0.75f * dot(velocity, direction));
    float heat = shift * __powf(DISC_INNER / radius, 0.62f) * (0.72f + 0.5f * streaks), square = heat * heat;
    return float3{1, 0.16f + 0.52f * heat, 0.03f + 0.5f * square * heat} * (7 * square * square);
}

// Follows a ray backwards from the camera. In Schwarzschild's geometry, light bends as if pulled by a force that falls
// with the fourth power of the distance.
__device__ float3 trace(float3 place, float3 direction, unsigned *steps)
{
    float3 momentum = cross(place, direction), light = {0, 0, 0};
    float pull = -1.5f * dot(momentum, momentum), clearness = 1;
    for (int step = 0; step < MAX_STEPS; step++, ++*steps) {
        float square = dot(place, place), inverse = rsqrtf(square);
        if (square < 1 || clearness < 0.01f)
            return light;
        if (square > FAR * FAR)
            break;
        float length = 0.05f * square * inverse, fourth = inverse * inverse * inverse * inverse;
        float3 middle = place + direction * (length / 2);
        direction = direction + middle * (pull * fourth * inverse * length);
        float3 next = middle + direction * (length / 2);
        if (place.y * next.y < 0) {
            float3 crossing = place + (next + place * -1) * (place.y / (place.y - next.y));
            float radius = sqrtf(dot(crossing, crossing)), opacity;
            if (radius > DISC_INNER && radius < DISC_OUTER) {
                float3 emitted = disc(crossing, radius, normalize(direction), &opacity);
                light = light + emitted * (opacity * clearness);
                clearness *= 1 - opacity;
            }
        }
        place = next;
    }
    return light + sky(normalize(direction)) * clearness;
}

__global__ void render(float3 *image, int width, int height, unsigned long long *total_steps)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const float3 camera = {0, 2.3f, -21}, forward = normalize(camera * -1);
    const float3 right = normalize(cross({0.17f, 1, 0}, forward)), up = cross(forward, right);
    float3 sum = {0, 0, 0};
    unsigned steps = 0;
#pragma unroll 1
    for (int sample = 0; sample < SAMPLES; sample++) {
        float u = (x + (sample + 0.5f) / SAMPLES - width / 2.0f) / width;
        float v = (height / 2.0f - y - (sample * 0.618f - floorf(sample * 0.618f))) / width;
        sum = sum + trace(camera, normalize(forward + right * (1.08f * u) + up * (1.08f * v)), &steps);
    }
    image[y * width + x] = sum * (1.0f / SAMPLES);
    atomicAdd(total_steps, steps);
}

// Blurs each row with a sharp peak and long tails, and transposes the result: done twice, it blurs both ways.
constexpr int REACH = 64, ROW_THREADS = 128;

__global__ void blur_and_transpose(const float3 *image, float3 *result, int width, int height, float spread)
{
    __shared__ float3 row[ROW_THREADS + 2 * REACH];
    int start = blockIdx.x * ROW_THREADS, y = blockIdx.y, x = start + threadIdx.x;
    for (int i = threadIdx.x; i < ROW_THREADS + 2 * REACH; i += ROW_THREADS)
        row[i] = image[y * width + min(max(start + i - REACH, 0), width - 1)];
    __syncthreads();
    float3 sum = {0, 0, 0};
    float total = 0;
    for (int distance = -REACH; distance <= REACH; distance++) {
        float weight = (1 - distance * distance / float(REACH * REACH)) / (1 + distance * distance / (spread * spread));
        sum = sum + row[threadIdx.x + REACH + distance] * weight;
        total += weight;
    }
    if (x < width)
        result[x * height + y] = sum * (1 / total);
}

__global__ void develop(const float3 *image, const float3 *glow, uchar3 *pixels, int count)
{
    auto expose = [](float light) { return (unsigned char)(255.5f * __powf(1 - __expf(-1.5f * light), 1 / 2.0f)); };
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float3 light = image[i] + glow[i] * 0.3f;
        pixels[i] = {expose(light.x), expose(light.y), expose(light.z)};
    }
}

static unsigned blocks(int count, int threads) { return (count + threads - 1) / threads; }

struct Picture {
    int width, height;
    std::vector<uchar3> pixels;
    unsigned long long steps;
    float milliseconds;
};

static Picture draw(int width, int height)
{
    const int count = width * height;
    Picture picture = {width, height, std::vector<uchar3>(count), 0, 0};
    float3 *image, *transposed, *glow;
    uchar3 *pixels;
    unsigned long long *steps;
    for (float3 **buffer : {&image, &transposed, &glow})
        CHECK(cudaMalloc(buffer, count * sizeof(float3)));
    CHECK(cudaMalloc(&pixels, count * sizeof *pixels));
    CHECK(cudaMalloc(&steps, sizeof *steps));
    CHECK(cudaMemset(steps, 0, sizeof *steps));
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    const float spread = width / 60.0f;
    CHECK(cudaEventRecord(start));
    render<<<dim3(blocks(width, 16), blocks(height, 8)), dim3(16, 8)>>>(image, width, height, steps);
    blur_and_transpose<<<dim3(blocks(width, ROW_THREADS), height), ROW_THREADS>>>(image, transposed, width, height,
                                                                                  spread);
    blur_and_transpose<<<dim3(blocks(height, ROW_THREADS), width), ROW_THREADS>>>(transposed, glow, height, width,
                                                                                  spread);
    develop<<<blocks(count, 256), 256>>>(image, glow, pixels, count);
    CHECK(cudaEventRecord(stop));
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(picture.pixels.data(), pixels, count * sizeof *pixels, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(&picture.steps, steps, sizeof *steps, cudaMemcpyDeviceToHost));
    CHECK(cudaEventElapsedTime(&picture.milliseconds, start, stop));
    for (cudaEvent_t event : {start, stop})
        CHECK(cudaEventDestroy(event));
    for (void *buffer : std::initializer_list<void *>{image, transposed, glow, pixels, steps})
        CHECK(cudaFree(buffer));
    return picture;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "demo.png";
    const int width = argc > 2 ? atoi(argv[2]) : 1280;
    if (argc > 3 || width < 16 || width > 8192) {
        fprintf(stderr, "usage: demo [FILE.png [WIDTH]], with a width from 16 to 8192\n");
        return 2;
    }
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("Device: %s\n", device.name);

    draw(width / 4, width / 8); // The first launches compile the kernels for the device, which is not to be timed.
    Picture picture = draw(width, width * 9 / 16);
    const double rays = double(picture.pixels.size()) * SAMPLES;
    printf("Traced %.1f million rays in %.0f ms: %.1f million rays, or %.0f million steps, a second\n", rays / 1e6,
           picture.milliseconds, rays / picture.milliseconds / 1e3, picture.steps / picture.milliseconds / 1e3);

    png_image png = {};
    png.version = PNG_IMAGE_VERSION;
    png.width = picture.width;
    png.height = picture.height;
    png.format = PNG_FORMAT_RGB;
    if (!png_image_write_to_file(&png, path, false, picture.pixels.data(), 0, nullptr)) {
        fprintf(stderr, "cannot write %s: %s\n", path, png.message);
        return 1;
    }
    printf("Wrote %s (%d x %d)\n", path, picture.width, picture.height);
}
