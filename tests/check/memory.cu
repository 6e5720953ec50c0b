// Bounds, lifetimes and undefined values.
#include "scenarios.h"

#include <unistd.h>

// ---- Bounds ----

__global__ void poke(int *p, int at)
{
    p[at] = 1; // far_overrun underrun null_pointer after_abort after_quick_exit: out-of-bounds
}

SCENARIO(far_overrun)
{
    Array<int> a(128, 0), b(1 << 16, 0);
    poke<<<1, 1>>>(a, 5000);
}
SCENARIO(underrun)
{
    Array<int> a(128, 0), b(128, 0);
    poke<<<1, 1>>>(b, -1);
}
SCENARIO(null_pointer) { poke<<<1, 1>>>(nullptr, 3); }
SCENARIO(after_abort)
{
    poke<<<1, 1>>>(Array<int>(4), 4);
    abort();
}
SCENARIO(after_quick_exit)
{
    Array<int> a(4);
    poke<<<1, 1>>>(a, 4);
    _exit(0);
}

__constant__ int table[8];
__global__ void look_up(int *out, int at)
{
    *out = table[at]; // constant_overrun: out-of-bounds
}
SCENARIO(constant_overrun) { look_up<<<1, 1>>>(Array<int>(1), 8); }

__device__ __noinline__ void put(int *p, int at)
{
    p[at] = at; // local_into_neighbour: out-of-bounds
}
__global__ void two_locals(int *out, int count)
{
    int first[6], second[6];
    for (int i = 0; i < 6; i++)
        first[i] = second[i] = 0;
    put(count % 2 ? first : second, count);
    put(count % 2 ? second : first, count);
    *out = first[count % 6] + second[count % 6];
}
SCENARIO(local_into_neighbour) { two_locals<<<1, 1>>>(Array<int>(1), 6); }
SCENARIO(local_within_bounds) { two_locals<<<1, 1>>>(Array<int>(1), 5); }

__global__ void use_dynamic()
{
    extern __shared__ int tile[];
    ((volatile int *)tile)[threadIdx.x] = 0; // dynamic_shared_in_elements: out-of-bounds
}
SCENARIO(dynamic_shared_in_elements) { use_dynamic<<<1, 64, 64>>>(), cudaDeviceSynchronize(); }

static void copy_too_much(bool collects)
{
    int host[5] = {};
    Array<int> a(4);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice); // copy_too_long: out-of-bounds
    EXPECT(!collects || cudaGetLastError() == cudaErrorInvalidValue);
}
SCENARIO(copy_too_long) { copy_too_much(false); }
SCENARIO(copy_error_collected) { copy_too_much(true); }

// ---- Lifetimes ----

SCENARIO(freed_twice)
{
    Array<int> a(4);
    cudaFree(a); // freed_twice: use-after-free
}

__global__ void use_heap(int at, bool frees_first, bool frees_last)
{
    volatile int *p = (int *)malloc(16); // heap_leak: leak
    if (frees_first)
        free((void *)p);
    p[at] = 1; // heap_overrun: out-of-bounds; heap_after_free: use-after-free
    if (frees_last)
        free((void *)p);
}
SCENARIO(heap_overrun) { use_heap<<<1, 4>>>(4, false, true), cudaDeviceSynchronize(); }
SCENARIO(heap_after_free) { use_heap<<<1, 4>>>(0, true, false), cudaDeviceSynchronize(); }
SCENARIO(heap_leak) { use_heap<<<1, 4>>>(0, false, false), cudaDeviceSynchronize(); }
SCENARIO(heap_used_well) { use_heap<<<4, 64>>>(3, false, true), cudaDeviceSynchronize(); }

__global__ void clear(int *p)
{
    *p = 0; // freed_in_stream freed_by_other_stream: use-after-free; peer_without_access: host-pointer
}
SCENARIO(freed_in_stream)
{
    Stream stream;
    int *p;
    cudaMallocAsync(&p, 4, stream);
    cudaFreeAsync(p, stream);
    clear<<<1, 1, 0, stream>>>(p);
}
SCENARIO(freed_by_other_stream)
{
    Stream user, owner;
    int *p;
    cudaMallocAsync(&p, 4, owner);
    cudaStreamSynchronize(owner);
    clear<<<1, 1, 0, user>>>(p);
    cudaFreeAsync(p, owner);
}

SCENARIO(pinned_leak)
{
    void *p;
    cudaMallocHost(&p, 100); // pinned_leak: leak
    EXPECT(p);
}
SCENARIO(freed_by_reset)
{
    void *p;
    cudaMalloc(&p, 100);
    cudaDeviceReset();
}

// ---- Whose memory it is ----

static void clear_from_peer(bool enables)
{
    Array<int> a(1);
    EXPECT(cudaSetDevice(1) == cudaSuccess);
    if (enables)
        cudaDeviceEnablePeerAccess(0, 0);
    clear<<<1, 1>>>(a);
    cudaDeviceSynchronize();
}
SCENARIO(peer_without_access) { clear_from_peer(false); }
SCENARIO(peer_with_access) { clear_from_peer(true); }

SCENARIO(host_fills_device_memory)
{
    Array<char> a(5000);
    memset(a, 1, a.count); // host_fills_device_memory: host-pointer
    EXPECT(a.get()[4999] == 1);
}

SCENARIO(registered_memory)
{
    std::vector<int> host(16, 5);
    cudaHostRegister(host.data(), 64, cudaHostRegisterMapped);
    clear<<<1, 1>>>(host.data());
    cudaDeviceSynchronize();
    cudaHostUnregister(host.data());
    EXPECT(host[0] == 0);
}

// ---- Undefined values ----

__global__ void count(int *total)
{
    atomicAdd(total, 1); // counter_never_zeroed managed_never_zeroed: uninitialized
}
SCENARIO(counter_never_zeroed)
{
    Array<int> total(1);
    count<<<2, 32>>>(total);
    total.get();
}
static void count_in_managed(bool zeroes)
{
    int *total;
    cudaMallocManaged(&total, 4);
    if (zeroes)
        *total = 0;
    count<<<2, 32>>>(total);
    cudaFree(total);
}
SCENARIO(managed_never_zeroed) { count_in_managed(false); }
SCENARIO(managed_zeroed_by_host) { count_in_managed(true); }

__global__ void gather(const int *index, const int *from, int *to)
{
    to[threadIdx.x] = from[index[threadIdx.x] % 4u]; // undefined_index: uninitialized
}
SCENARIO(undefined_index) { gather<<<1, 4>>>(Array<int>(4), Array<int>(4, 1), Array<int>(4)); }

__global__ void show(const float *p)
{
    printf("%d %f\n", 1, *p); // undefined_printed: uninitialized
}
SCENARIO(undefined_printed) { show<<<1, 1>>>(Array<float>(1)); }
SCENARIO(defined_printed) { show<<<1, 1>>>(Array<float>(1, 2)); }

__global__ void twice(const float *in, float *out)
{
    __shared__ float tile[32];
    tile[threadIdx.x] = in[threadIdx.x]; // padding_delivered: uninitialized
    __syncthreads();
    out[threadIdx.x] = 2 * __shfl_xor_sync(~0u, tile[threadIdx.x ^ 1], 1);
}
static void double_some(int delivered)
{
    Array<float> in(32), out(32), copy(32);
    float host[32];
    cudaMemset(in, 0, 20 * sizeof(float));
    twice<<<1, 32>>>(in, out);
    cudaMemcpy(copy, out, sizeof host, cudaMemcpyDeviceToDevice);
    cudaMemcpy(host, copy, delivered * sizeof(float), cudaMemcpyDeviceToHost);
}
SCENARIO(padding_left_behind) { double_some(20); }
SCENARIO(padding_delivered) { double_some(21); }

struct alignas(8) Packed {
    unsigned kind : 3, is_set : 1;
    int value;
};
__global__ void set_fields(Packed *p) { p[threadIdx.x].kind = threadIdx.x, p[threadIdx.x].value = 1; }
__global__ void use_fields(const Packed *in, Packed *out, int *flags)
{
    Packed p = in[threadIdx.x];
    p.value += p.kind;
    out[threadIdx.x] = p;
    if (flags)
        flags[threadIdx.x] = in[threadIdx.x].is_set + 1; // unset_bit_field: uninitialized
}
static void use_packed(bool all_fields)
{
    Array<Packed> a(8), b(8);
    Array<int> flags(8);
    set_fields<<<1, 8>>>(a);
    use_fields<<<1, 8>>>(a, b, all_fields ? flags.data : nullptr);
    EXPECT(b.get()[3].value == 4);
    flags.get();
}
SCENARIO(bit_fields) { use_packed(false); }
SCENARIO(unset_bit_field) { use_packed(true); }

__global__ void tally(const int *in, int *out)
{
    int bins[4];
    for (int i = 0; i < *in; i++)
        bins[in[i] % 4]++; // local_never_zeroed: uninitialized
    *out = bins[*in % 4];
}
SCENARIO(local_never_zeroed)
{
    Array<int> out(1);
    tally<<<1, 1>>>(Array<int>(5, 5), out);
    out.get();
}
