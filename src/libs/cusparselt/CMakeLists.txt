heddle_cpu_library(cusparseLt 0 10 descriptors.c matmul.c structure.c)
heddle_kernels(cusparseLt structure.c structure.cu -arch=compute_60)
target_link_libraries(cusparseLt PRIVATE heddle_cusparse_status heddle_dense heddle_gemm)
target_compile_options(cusparseLt PRIVATE -fno-strict-aliasing) # Descriptors lie in the callers' arrays of bytes.
