foreach(test products solvers conversions)
    heddle_unit_test(test_sparse_${test} cusparse cudart heddle_libs cuda m)
endforeach()
