// Cache hints for each size of access, address spaces, scoped atomics, and the built-in variables as values.
#include "../case.h"
#include <cuComplex.h>

template <class T> __device__ u64 digest(T v) {
  u8 bytes[sizeof v];
  memcpy(bytes, &v, sizeof v);
  u64 h = 0;
  for (u8 byte : bytes) h = h * 257 + byte;
  return h;
}
template <class T> __device__ void hints(Rec &r, const char *label, const void *in, uint4 *scratch) {
  const T *p = (const T *)in + global_id();
  T *q = (T *)(scratch + 4 * global_id());
  __stwb(q, __ldca(p)), __stcg(q + 1, __ldcg(p + 1)), __stcs(q + 2, __ldcs(p + 2)), __stwt(q + 3, __ldlu(p + 3));
  r(label, digest(__ldg(p + 4)) + 3 * digest(__ldcv(q)) + 5 * digest(q[1]) + 7 * digest(q[2]) + 9 * digest(q[3]));
}
__global__ void cached(Rec r, const u32 *in, uint4 *scratch) {
#define HINTS(T) hints<T>(r, #T, in, scratch)
  HINTS(signed char), HINTS(u16), HINTS(int), HINTS(long), HINTS(float), HINTS(double), HINTS(char2), HINTS(uchar4);
  HINTS(short2), HINTS(ushort4), HINTS(int2), HINTS(float4), HINTS(longlong2), HINTS(double2);
}

__constant__ int table[2] = {5, 6};
__device__ __noinline__ u32 spaces(const void *p) {
  return __isGlobal(p) | __isShared(p) << 1 | __isConstant(p) << 2 | __isLocal(p) << 3;
}
__device__ u32 sum(uint3 v) { return v.x + 10 * v.y + 100 * v.z; }

__global__ void others(Rec r, int *cells) {
  __shared__ int shared[2];
  int local[2] = {(int)threadIdx.x, 1}, *cell = cells + global_id();
  EXPR(spaces(cells)), EXPR(spaces(shared)), EXPR(spaces(local));
  EXPR(__cvta_shared_to_generic(__cvta_generic_to_shared(shared) + 4) == shared + 1);
  EXPR(*(int *)__cvta_constant_to_generic(__cvta_generic_to_constant(table + 1)));

  EXPR(atomicAdd_system(cell, -7)), EXPR(atomicSub_system(cell, local[0])), EXPR(atomicMax_block(cell, -20));
  EXPR(atomicMin_block((u32 *)cell, 1000u)), EXPR(atomicDec_system((u32 *)cell, 500u));
  EXPR(atomicCAS_system(cell, 500, 9)), EXPR(atomicXor_system(cell, 3)), EXPR(atomicExch_system((float *)cell, 2.0f));
  EXPR(atomicAdd_system((float *)cell, 0.5f)), EXPR(atomicCAS_block(cell, 0, 0));
  int guess = 1;
  __nv_atomic_store_n(cell, 40, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  r("fetch_sub", __nv_atomic_fetch_sub(cell, 50, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_SYSTEM));
  r("fetch_max", __nv_atomic_fetch_max(cell, -3, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK));
  for (int i = 0; i < 2; i++)
    r("compare_exchange",
      __nv_atomic_compare_exchange_n(cell, &guess, 8, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED,
                                     __NV_THREAD_SCOPE_DEVICE));
  r("load", guess + __nv_atomic_load_n(cell, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE));

  auto thread = threadIdx;
  dim3 size = blockDim;
  EXPR(thread.y + size.x * 100), EXPR(sum(blockIdx)), EXPR(sum(gridDim));

  cuDoubleComplex z = make_cuDoubleComplex(local[0], 4), w = make_cuDoubleComplex(1, -1);
  EXPR(cuCreal(cuCfma(z, cuConj(w), z))), EXPR(cuCimag(cuCdiv(z, w)));
  EXPR(cuCabsf(make_cuComplex(3 * 0x1p100f, 4 * 0x1p100f))), EXPR(cuCabs(cuCsub(z, z)));
}

int main() {
  Buf<u32> in(1024, [](u32 i) { return rnd(i) & 0xbfffffff; });
  Buf<uint4> scratch(4 * 128);
  Buf<int> cells(128);
  run(cached, 2, 64, in.d, scratch.d);
  run(others, dim3(1, 2), dim3(16, 4), cells.d);
}
