# One source gives the kernels, and the same loops for the host generators.
heddle_cuda_compile(host.o fill.cu -c -Xcompiler -fPIC,-fvisibility=hidden,-fno-exceptions,-ffp-contract=off)

heddle_cuda_library(curand 10 api.c directions.c generator.c histogram.c twisters.c
                    ${CMAKE_CURRENT_BINARY_DIR}/host.o)
heddle_exports(curand 10 203)
heddle_kernels(curand generator.c fill.cu -arch=compute_60 -DAS_KERNELS)
heddle_embed(curand directions.c joe_kuo.bin)
heddle_embed(curand twisters.c mt19937_jump.bin)
set_property(SOURCE twisters.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS})
target_link_libraries(curand PRIVATE m)
