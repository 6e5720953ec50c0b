// What compilers seldom write: .reg parameters, lists of call targets, alloca, exit in a callee, recursion with live
// values of every width and with a shuffle, 32-bit constant addresses, and the collectives without .sync.
// flags: -lcuda
#include "../case.h"
#include <cuda.h>
#include <string>

static const char *FUNCTIONS = R"(
.const .align 4 .u32 primes[4] = {2, 3, 5, 7};

.func (.reg .u32 sum) add_wide(.reg .u32 a, .reg .u64 b) {
  .reg .u32 high;
  mov.b64 {_, high}, b;
  add.u32 sum, a, high;
  ret;
}
.func (.param .b32 out) twice(.param .b32 in) {
  .reg .b32 a;
  ld.param.b32 a, [in];
  shl.b32 a, a, 1;
  st.param.b32 [out], a;
  ret;
}
.func (.param .b32 out) byte_of(.param .b32 in) { // takes the address of its parameter
  .reg .b32 a;
  .reg .b64 p, i;
  mov.u64 p, in;
  ld.param.b32 a, [in];
  cvt.u64.u32 i, a;
  and.b64 i, i, 3;
  add.u64 p, p, i;
  ld.local.u8 a, [p];
  st.param.b32 [out], a;
  ret;
}
.func leave_if_odd(.param .b32 in) {
  .reg .b32 a;
  .reg .pred p;
  ld.param.b32 a, [in];
  and.b32 a, a, 1;
  setp.ne.u32 p, a, 0;
  @p exit;
  ret;
}
.func (.param .b32 out) descend(.param .b32 in) { // keeps a predicate, a half-word, a double and an alloca
  .reg .b32 n, a, b;
  .reg .b16 h;
  .reg .f64 d;
  .reg .b64 size, p;
  .reg .pred is_big, is_last;
  ld.param.b32 n, [in];
  setp.gt.u32 is_big, n, 3;
  cvt.u16.u32 h, n;
  cvt.rn.f64.u32 d, n;
  mul.wide.u32 size, n, 4;
  add.u64 size, size, 4;
  alloca.u64 p, size, 8;
  add.u64 p, p, size;
  st.local.u32 [p+-4], n;
  setp.eq.u32 is_last, n, 0;
  mov.b32 a, 1;
  @is_last bra DONE;
  sub.u32 a, n, 1;
  { .param .b32 x; .param .b32 y; st.param.b32 [x], a; call (y), descend, (x); ld.param.b32 a, [y]; }
  @is_big xor.b32 a, a, 0x55;
  cvt.u32.u16 b, h;
  mad.lo.u32 a, a, 3, b;
  cvt.rzi.u32.f64 b, d;
  mad.lo.u32 a, a, 5, b;
DONE:
  ld.local.u32 b, [p+-4];
  mad.lo.u32 a, a, 7, b;
  st.param.b32 [out], a;
  ret;
}
.func (.param .b32 out) butterfly(.param .b32 value, .param .b32 distance) {
  .reg .b32 v, d, other, half;
  .reg .pred p;
  ld.param.b32 v, [value];
  ld.param.b32 d, [distance];
  setp.eq.u32 p, d, 0;
  @p bra DONE;
  shr.u32 half, d, 1;
  { .param .b32 x; .param .b32 y; .param .b32 z;
    st.param.b32 [x], v; st.param.b32 [y], half; call (z), butterfly, (x, y); ld.param.b32 other, [z]; }
  shfl.sync.bfly.b32 other, other, d, 31, -1;
  mad.lo.u32 v, other, 3, v;
DONE:
  st.param.b32 [out], v;
  ret;
}
.func (.param .b32 out) endless(.param .b32 in) {
  .reg .b32 a, b;
  .reg .pred p;
  ld.param.b32 a, [in];
  add.u32 b, a, 2;
  setp.eq.u32 p, b, 1;
  @p bra DONE;
  { .param .b32 x; .param .b32 y; st.param.b32 [x], b; call (y), endless, (x); ld.param.b32 b, [y]; }
DONE:
  xor.b32 a, a, b;
  st.param.b32 [out], a;
  ret;
}
)";

// The body turns the thread's number t into x. Every x starts out in memory as 99.
static void evaluate(const char *label, const char *body) {
  std::string text = std::string(".version 7.3\n.target sm_60\n.address_size 64\n") + FUNCTIONS + R"(
.visible .entry kernel(.param .u64 results) {
  .reg .b32 t, x, y;
  .reg .b64 place, u, v, w;
  .reg .pred p, q;
  .param .b32 a;
  .param .b32 b;
  .param .b32 c;
  mov.u32 t, %tid.x;
)" + body + R"(
  ld.param.u64 place, [results];
  mad.wide.u32 place, t, 4, place;
  st.u32 [place], x;
})";
  Buf<u32> out(64, [](u32) { return 99; });
  CUmodule module;
  CUfunction kernel;
  void *args[] = {&out.d};
  CUresult status = cuModuleLoadData(&module, text.c_str());
  if (!status) status = cuModuleGetFunction(&kernel, module, "kernel");
  if (!status) status = cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, args, nullptr);
  if (!status) status = cuCtxSynchronize();
  if (status) printf("%-36s error %d\n", label, status);
  else out.show(label);
}

int main() {
  evaluate(".reg parameters", "mov.b64 u, {t, t}; call (x), add_wide, (1000, u);");
  evaluate("a list of targets", "mul.lo.u32 x, t, 0x01030507; setp.lt.u32 p, t, 20; mov.u64 u, twice; @p mov.u64 u, byte_of;"
                                "LIST: .calltargets twice, byte_of;"
                                "st.param.b32 [a], x; call (b), u, (a), LIST; ld.param.b32 x, [b];");
  evaluate("a guarded call", "setp.lt.u32 p, t, 40; mov.b32 x, 7; mov.b64 u, {t, t}; @p call (x), add_wide, (t, u);");
  evaluate("exit in a callee", "st.param.b32 [a], t; call leave_if_odd, (a); mov.b32 x, t;");
  evaluate("recursion with alloca", "rem.u32 x, t, 7; st.param.b32 [a], x; call (b), descend, (a); ld.param.b32 x, [b];");
  evaluate("recursion with a shuffle",
           "st.param.b32 [a], t; st.param.b32 [b], 16; call (c), butterfly, (a, b); ld.param.b32 x, [c];");
  evaluate("stacksave in a loop", "mov.b32 x, 0; mov.b32 y, 0; AGAIN: stacksave.u64 u; alloca.u64 v, 256, 16; "
                                  "alloca.u64 w, 8; st.local.u32 [v+252], t; st.local.u32 [w], y; add.u32 x, x, y;"
                                  "ld.local.u32 y, [v+252]; xor.b32 x, x, y; ld.local.u32 y, [w]; stackrestore.u64 u;"
                                  "add.u32 y, y, 1; setp.lt.u32 p, y, 1000; @p bra AGAIN;");
  evaluate("a 32-bit constant address", "mov.u32 y, primes; and.b32 x, t, 12; add.u32 y, y, x; ld.const.u32 x, [y];");
  evaluate("shfl without .sync", "shfl.up.b32 x|p, t, 3, 0x1800; @!p add.u32 x, x, 1000;");
  evaluate("vote without .sync", "and.b32 y, t, 5; setp.eq.u32 p, y, 1; vote.ballot.b32 x, !p; setp.lt.u32 p, t, 40; "
                                 "vote.uni.pred q, p; @q not.b32 x, x;");
  evaluate("endless recursion", "shl.b32 x, t, 1; st.param.b32 [a], x; call (b), endless, (a); ld.param.b32 x, [b];");
}
