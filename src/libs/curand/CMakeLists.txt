# One source gives the kernels, and the same loops for the host generators.
heddle_cuda_compile(host.o fill.cu -c -Xcompiler -fPIC,-fvisibility=hidden,-fno-exceptions,-ffp-contract=off)

heddle_cuda_library(curand 10 api.c directions.c generator.c histogram.c ${CMAKE_CURRENT_BINARY_DIR}/host.o)
heddle_kernels(curand generator.c fill.cu -arch=compute_60 -DAS_KERNELS)
heddle_embed(curand directions.c joe_kuo.bin)
target_link_libraries(curand PRIVATE m)
