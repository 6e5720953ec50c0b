heddle_cpu_library(cublasLt 13 15 activation.c algorithm.c cpu_matmul.c descriptor.c gpu.c layout.c matmul.c
                   transform.c)
heddle_kernels(cublasLt gpu.c reorder.cu -arch=compute_60)
target_link_libraries(cublasLt PRIVATE heddle_cublas_shared heddle_gemm)
target_compile_options(cublasLt PRIVATE -fno-strict-aliasing) # Descriptors lie in the callers' arrays of words.
set_property(SOURCE activation.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS})
