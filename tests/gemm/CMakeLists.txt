# These run on either device. On the CPU device, HEDDLE_LIBRARIES=kernels selects all but Hopper's kernels. Their
# thread form takes a fraction of the time to compile.
heddle_unit_test(test_gemm heddle_gemm cuda)
heddle_unit_test(test_cusparselt cusparseLt cuda heddle_libs)
set_property(SOURCE test_gemm.c test_cusparselt.c PROPERTY COMPILE_OPTIONS -O3 -fcx-limited-range) # The reference.

add_test(NAME test_cublaslt_kernels COMMAND test_cublaslt)
set_property(TEST test_gemm test_cublaslt_kernels PROPERTY ENVIRONMENT
             HEDDLE_LIBRARIES=kernels HEDDLE_VECTORIZE=0 HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
