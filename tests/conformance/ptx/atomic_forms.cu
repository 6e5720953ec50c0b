// atom and red on floats, halves, vectors and 128 bits, in global and shared memory; orders and scopes.
// flags: -arch=sm_90
#include "../case.h"

__device__ __align__(16) u64 cells[SWEEP][2];

// Stores a, applies the operation with b, and records what was returned and what is left.
#define ATOM(op, space, D, store, address) \
  { \
    PTX_##D(PTX_TYPE) old, left; \
    asm volatile("st" space store " [%2], %3; atom" op " %0, [%2], %4; ld" space store " %1, [%2];" \
                 : "=&" PTX_##D(PTX_REG)(old), "=" PTX_##D(PTX_REG)(left) \
                 : "l"(address), SRC(D, a), SRC(D, b) \
                 : "memory"); \
    r("atom" op, mix(bits(PTX_##D(PTX_CANON)(old))) ^ bits(PTX_##D(PTX_CANON)(left))); \
  }
#define IN_BOTH(op, D, store) \
  ATOM(".global" op, ".global", D, store, global) \
  ATOM(".shared" op, ".shared", D, store, shared)
#define PLACES \
  __shared__ u64 shared_cells[128]; \
  u64 *cell = cells[global_id()], global = __cvta_generic_to_global(cell), \
      shared = __cvta_generic_to_shared(shared_cells + threadIdx.x);

__global__ void floats(Rec r) {
  PLACES
  float a = r.in<float>(0), b = r.in<float>(1);
  IN_BOTH(".add.f32", f32, ".f32")
  ATOM(".acq_rel.sys.add.f32", "", f32, ".f32", cell)

  float *pair = (float *)cell, x, y;
  pair[0] = a, pair[1] = b;
  asm volatile("atom.global.add.v2.f32 {%0, %1}, [%2], {%3, %3};" : "=f"(x), "=f"(y) : "l"(global), "f"(b) : "memory");
  r("atom.add.v2.f32", mix(mix(mix(bits(x)) ^ bits(y)) ^ bits(pair[0])) ^ bits(pair[1]));
  asm volatile("red.release.gpu.global.add.f32 [%0], %1;" ::"l"(global), "f"(a) : "memory");
  r("red.add.f32", pair[0]);
}
__global__ void doubles(Rec r) {
  PLACES
  double a = r.in<double>(0), b = r.in<double>(1);
  IN_BOTH(".add.f64", f64, ".f64")
}
__global__ void halves(Rec r) {
  PLACES
  u32 a = r.in<u32>(0), b = r.in<u32>(1);
  IN_BOTH(".add.noftz.f16", f16, ".b16")
  IN_BOTH(".add.noftz.f16x2", f16x2, ".b32")
  IN_BOTH(".add.noftz.bf16", bf16, ".b16")
  IN_BOTH(".add.noftz.bf16x2", bf16x2, ".b32")

  u32 *word = (u32 *)cell;
  *word = a;
  asm volatile("red.global.max.noftz.v2.f16 [%0], {%1, %2};" ::"l"(global), "h"((u16)b), "h"((u16)(b >> 16)) : "memory");
  r("red.max.v2.f16", canon_f16x2(*word));
}
__global__ void integers(Rec r) {
  PLACES
  u64 a = r.in<u64>(0), b = r.in<u64>(1), c = r.in<u64>(2), low, high;
  IN_BOTH(".acquire.cta.min.s64", b64, ".b64")
  IN_BOTH(".release.gpu.dec.u32", b32, ".b32")
#define WIDE(label, text) \
  cell[0] = a, cell[1] = b; \
  asm volatile("{ .reg .b128 d, x, y; mov.b128 x, {%3, %4}; mov.b128 y, {%5, %3}; " text " mov.b128 {%0, %1}, d; }" \
               : "=l"(low), "=l"(high) \
               : "l"(cell), "l"(a), "l"(c & 1 ? b : c), "l"(c) \
               : "memory"); \
  r(label, mix(mix(mix(low) ^ high) ^ cell[0]) ^ cell[1]);
  WIDE("atom.exch.b128", "atom.exch.b128 d, [%2], y;")
  WIDE("atom.cas.b128", "atom.cas.b128 d, [%2], x, y;")
  WIDE("ld.acquire.b128 st.release.b128", "ld.acquire.gpu.b128 d, [%2]; st.release.gpu.b128 [%2], y;")
  WIDE("ld.b128 st.b128", "ld.b128 d, [%2]; st.b128 [%2], y;")
  asm volatile("st.volatile.v2.u64 [%2], {%3, %4}; ld.relaxed.gpu.v2.u64 {%1, %0}, [%2];"
               : "=l"(low), "=l"(high)
               : "l"(cell), "l"(a), "l"(c)
               : "memory");
  r("st.volatile.v2 ld.relaxed.v2", mix(low) ^ high);
}

int main() {
  sweep(floats, F32);
  sweep(doubles, F64);
  sweep(halves, F16X2);
  sweep(integers, B64);
}
