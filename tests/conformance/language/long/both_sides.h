// Runs one list of operations as a sweep on the device, and again on the host.
#pragma once
#include "../../case.h"

// What Rec is to a kernel, for one set of operands on the host.
struct HostRec {
  u64 *values;
  const char **labels;
  u32 index, op;
  u64 operands[3];
  template <class T> __host__ __device__ T in(int operand) const { return as<T>(operands[operand]); }
  template <class T> __host__ __device__ void operator()(const char *label, T value) {
    values[op * SWEEP + index] = bits(value);
    labels[op++] = label;
  }
};

template <class List> __global__ void on_device(Rec r) {
#ifdef __CUDA_ARCH__
  List::record(r);
#endif
}

template <class List> void on_host(Kind kind) {
  std::vector<u64> values(MAX_OPS * SWEEP);
  const char *labels[MAX_OPS] = {};
  for (u32 i = 0; i < SWEEP; i++) {
    HostRec r = {values.data(), labels, i, 0, {}};
    for (int k = 0; k < 3; k++) r.operands[k] = input(kind, i < 4096 && k < 2 ? (i >> 6 * k) % 64 : -1, rnd64(i, k));
    List::record(r);
  }
  for (u32 op = 0; labels[op]; op++) show(labels[op], &values[op * SWEEP], SWEEP);
}

template <class List> void both_sides(const char *name, Kind kind) {
  printf("%s on the host\n", name);
  on_host<List>(kind);
  printf("%s on the device\n", name);
  sweep(on_device<List>, kind);
}
