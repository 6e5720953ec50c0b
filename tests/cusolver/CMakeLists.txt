heddle_unit_test(test_cusolver cusolver cuda heddle_libs)
