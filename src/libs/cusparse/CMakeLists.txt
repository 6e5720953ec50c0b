heddle_part(cusparse_status status.c)

# The files here check arguments and make tasks of them; those in cpu/ run the tasks, and those in gpu/ kernels.
heddle_cpu_library(cusparse 12 10 checks.c conversions.c descriptors.c factors.c handle.c products.c solves.c spgemm.c
                   vectors.c cpu/convert.c cpu/formats.c cpu/kernels.c cpu/multiply.c cpu/solve.c cpu/spgemm.c
                   cpu/vectors.c gpu/mixed.c gpu/multiply.c)
heddle_kernels(cusparse gpu/multiply.c gpu/products.cu -arch=compute_60)
target_link_libraries(cusparse PRIVATE heddle_cusparse_status)
target_compile_options(cusparse PRIVATE -fcx-fortran-rules) # Complex products without a call that mends infinities.
set_property(SOURCE cpu/kernels.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS} -ffp-contract=fast -fopenmp-simd)
# The API passes many buffers and policies that the CPU has no use for.
set_property(SOURCE conversions.c factors.c products.c solves.c spgemm.c vectors.c PROPERTY COMPILE_OPTIONS
             -Wno-unused-parameter)
