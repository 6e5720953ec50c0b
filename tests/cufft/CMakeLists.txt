heddle_unit_test(test_cufft cufft cuda heddle_libs)
heddle_cuda_test(cufft_callbacks callbacks.cu)
heddle_test_with_kernels(test_cufft)
