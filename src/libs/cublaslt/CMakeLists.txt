heddle_cpu_library(cublasLt 13 15 activation.c algorithm.c cpu_matmul.c descriptor.c layout.c matmul.c transform.c)
target_link_libraries(cublasLt PRIVATE heddle_cublas_shared)
target_compile_options(cublasLt PRIVATE -fno-strict-aliasing) # Descriptors lie in the callers' arrays of words.
set_property(SOURCE activation.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS})
