// The OpenCL form: kernels.cu line for line where OpenCL 1.2 can say it. Local memory stands in for shuffles, and a
// tiled product for the tensor cores.
// index_t is int or long, set when the program is built: runtimes differ in which is faster.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    float x, y, z, vx, vy, vz, mass;
} Particle;

kernel void particles(int n, float step, global Particle *p)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;
    Particle q = p[i];
    q.vz -= step * q.mass;
    q.x += step * q.vx;
    q.y += step * q.vy;
    q.z += step * q.vz;
    p[i] = q;
}

kernel void grayscale(int w, int h, global const uchar *rgb, global uchar *gray)
{
    index_t x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h) {
        index_t i = y * w + x;
        gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
    }
}

kernel void heat(int n, global const double *in, global double *out)
{
    index_t x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
        return;
    for (index_t z = 1; z < n - 1; z++) {
        index_t i = (z * n + y) * n + x;
        out[i] = 0.25 * in[i] + 0.125 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
    }
}

kernel void blur(int w, int h, global const float *in, global const float *weights, global float *out)
{
    index_t x = get_global_id(0), y = get_global_id(1), zero = 0, last_x = w - 1, last_y = h - 1;
    if (x >= w || y >= h)
        return;
    float sum = 0.0f;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            sum += weights[(j + 2) * 5 + i + 2] * in[clamp(y + j, zero, last_y) * w + clamp(x + i, zero, last_x)];
    out[y * w + x] = sum;
}

kernel void life(int w, int h, global const uchar *in, global uchar *out)
{
    index_t x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    index_t left = (x + w - 1) % w, right = (x + 1) % w;
    index_t up = (y + h - 1) % h * w, row = y * w, down = (y + 1) % h * w;
    int around = in[up + left] + in[up + x] + in[up + right] + in[row + left] + in[row + right] + in[down + left] +
                 in[down + x] + in[down + right];
    out[row + x] = around == 3 || (around == 2 && in[row + x]);
}

// The sum or the largest of the values of 32 neighbouring work-items.
float across_warp(local float *lanes, float value, bool largest)
{
    index_t t = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    lanes[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 16; offset > 0; offset /= 2) {
        if (t % 32 < offset)
            lanes[t] = largest ? fmax(lanes[t], lanes[t + offset]) : lanes[t] + lanes[t + offset];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return lanes[t - t % 32];
}

kernel void gemv(int rows, int columns, global const float *A, global const float *x, global float *y)
{
    local float lanes[256];
    index_t row = get_global_id(0) / 32, lane = get_local_id(0) % 32;
    float sum = 0.0f;
    if (row < rows)
        for (index_t j = lane; j < columns; j += 32)
            sum += A[row * columns + j] * x[j];
    sum = across_warp(lanes, sum, false);
    if (row < rows && lane == 0)
        y[row] = sum;
}

kernel void softmax(int rows, int columns, global const float *in, global float *out)
{
    local float lanes[256];
    index_t row = get_global_id(0) / 32, lane = get_local_id(0) % 32, end = row < rows ? columns : 0;
    in += row * columns;
    out += row * columns;
    float top = -INFINITY, sum = 0.0f;
    for (index_t j = lane; j < end; j += 32)
        top = fmax(top, in[j]);
    top = across_warp(lanes, top, true);
    for (index_t j = lane; j < end; j += 32)
        sum += out[j] = exp(in[j] - top);
    float scale = 1.0f / across_warp(lanes, sum, false);
    for (index_t j = lane; j < end; j += 32)
        out[j] *= scale;
}

kernel void chunks(int n, int size, global const uint *in, global uint *hashes)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;
    uint hash = 2166136261u;
    for (index_t j = 0; j < size; j++)
        hash = (hash ^ in[i * size + j]) * 16777619u;
    hashes[i] = hash >> 8;
}

kernel void neighbours(int n, global const float4 *position, global const int *count, global const int *list,
                       global float4 *force)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;
    float4 p = position[i], f = 0.0f;
    for (index_t k = 0; k < count[i]; k++) {
        float4 q = position[list[k * n + i]];
        float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z;
        float inverse = 1.0f / (dx * dx + dy * dy + dz * dz + 1.0f), cube = inverse * inverse * inverse;
        float s = inverse * cube * (2.0f * cube - 1.0f);
        f.x += dx * s;
        f.y += dy * s;
        f.z += dz * s;
    }
    force[i] = f;
}

kernel void bitonic(global int *keys)
{
    local int s[512];
    index_t t = get_local_id(0);
    s[t] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int size = 2; size <= 512; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            index_t other = t ^ stride;
            if (other > t) {
                int a = s[t], b = s[other];
                if ((a > b) == ((t & size) == 0)) {
                    s[t] = b;
                    s[other] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    keys[get_global_id(0)] = s[t];
}

kernel void scan(int n, global const int *in, global int *out)
{
    local int s[256];
    index_t i = get_global_id(0), t = get_local_id(0);
    int value = i < n ? in[i] : 0;
    for (int offset = 1; offset < 256; offset *= 2) {
        s[t] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t >= offset)
            value += s[t - offset];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = value;
}

kernel void waves(int n, global const float *in, global float *out)
{
    index_t i = get_global_id(0);
    if (i < n) {
        float x = in[i];
        out[i] = sin(x) * cos(0.5f * x) + pow(x, 0.3f) * tanh(log(x)) + atan2(x, 3.0f) + erf(0.1f * x);
    }
}

kernel void census(int n, global const int *in, global int *result)
{
    index_t i = get_global_id(0);
    if (i < n && in[i] % 4 == 0) {
        atomic_add(&result[0], 1);
        atomic_max(&result[1], in[i] / 256);
    }
}

float element(global const void *matrix, index_t i, bool halves)
{
    return halves ? vload_half(i, (global const half *)matrix) : ((global const float *)matrix)[i];
}

void multiply(int n, global const void *A, global const void *B, global float *C, local float As[64][16],
              local float Bs[16][64], bool halves)
{
    index_t t = get_local_id(0), tx = t % 16, ty = t / 16, row = get_group_id(1) * 64, col = get_group_id(0) * 64;
    float sum[4][4] = {};
    for (index_t k0 = 0; k0 < n; k0 += 16) {
        for (int i = 0; i < 4; i++) {
            As[ty + 16 * i][tx] = element(A, (row + ty + 16 * i) * n + k0 + tx, halves);
            Bs[t / 64 + 4 * i][t % 64] = element(B, (k0 + t / 64 + 4 * i) * n + col + t % 64, halves);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += As[ty * 4 + i][k] * Bs[k][tx * 4 + j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            C[(row + ty * 4 + i) * n + col + tx * 4 + j] = sum[i][j];
}

kernel void sgemm(int n, global const float *A, global const float *B, global float *C)
{
    local float As[64][16], Bs[16][64];
    multiply(n, A, B, C, As, Bs, false);
}

kernel void tensor_gemm(int n, global const half *A, global const half *B, global float *C)
{
    local float As[64][16], Bs[16][64];
    multiply(n, A, B, C, As, Bs, true);
}
