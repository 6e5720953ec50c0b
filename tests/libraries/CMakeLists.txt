heddle_unit_test(test_archives cublas_static cufft_static curand_static cusolver_static cusparse_static cudart_static
                 ${CMAKE_DL_LIBS})
heddle_unit_test(test_unused cublas_static cudnn_static cudart_static ${CMAKE_DL_LIBS})
