foreach(test products solvers conversions)
    heddle_unit_test(test_sparse_${test} cusparse cudart heddle_libs cuda m)
endforeach()
heddle_test_with_kernels(test_sparse_products)
