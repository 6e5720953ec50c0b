heddle_unit_test(test_cufft cufft cuda heddle_libs)
