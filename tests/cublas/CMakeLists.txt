heddle_unit_test(test_elements heddle_libs)
heddle_unit_test(test_cublas cublas cuda heddle_libs)
heddle_unit_test(test_cublas_legacy cublas cuda heddle_libs)
heddle_unit_test(test_cublaslt cublasLt cuda heddle_libs)
heddle_unit_test(test_executors cublas cuda heddle_libs)

# An odd number of workers, so that work is shared unevenly on any machine.
set_property(TEST test_cublas test_cublas_legacy test_cublaslt APPEND PROPERTY ENVIRONMENT HEDDLE_DEVICE=cpu HEDDLE_THREADS=3)
set_property(TEST test_executors APPEND PROPERTY ENVIRONMENT HEDDLE_VECTORIZE=0) # It compiles sooner.
