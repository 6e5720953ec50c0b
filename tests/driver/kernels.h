/* The kernels of the driver's tests, as PTX, so that the tests need no compiler for CUDA. */
#pragma once

static const char KERNELS[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .global .u32 counter = 7;\n"
                              ".visible .global .u64 counter_address = generic(counter);\n"
                              ".visible .entry nothing() { ret; }\n"
                              /* *number = *number * 10 + digit */
                              ".visible .entry append(.param .u64 number, .param .u32 digit) {\n"
                              "  .reg .b32 %r<3>; .reg .b64 %a;\n"
                              "  ld.param.u64 %a, [number]; ld.param.u32 %r1, [digit];\n"
                              "  ld.u32 %r2, [%a]; mad.lo.u32 %r2, %r2, 10, %r1; st.u32 [%a], %r2; ret;\n"
                              "}\n"
                              /* Sets flags[1], and waits for flags[0]. */
                              ".visible .entry spin(.param .u64 flags) {\n"
                              "  .reg .b32 %r; .reg .b64 %a; .reg .pred %p;\n"
                              "  ld.param.u64 %a, [flags]; st.volatile.u32 [%a+4], 1;\n"
                              "again: ld.volatile.u32 %r, [%a]; setp.eq.u32 %p, %r, 0; @%p bra again; ret;\n"
                              "}\n";
