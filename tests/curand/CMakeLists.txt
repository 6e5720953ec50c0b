heddle_unit_test(test_against_nvidia curand m ${CMAKE_DL_LIBS})
heddle_cuda_test(curand_devices devices.cu)
