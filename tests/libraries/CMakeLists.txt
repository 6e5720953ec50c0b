heddle_unit_test(test_archives cublas_static cufft_static curand_static cusolver_static cusparse_static cudart_static
                 ${CMAKE_DL_LIBS})
heddle_unit_test(test_unused cublas_static cudnn_static cudart_static ${CMAKE_DL_LIBS})

heddle_unit_test(test_null_arguments ${CMAKE_DL_LIBS})
add_dependencies(test_null_arguments libraries)
target_compile_definitions(test_null_arguments PRIVATE LIBRARIES="${HEDDLE_TOOLKIT}/lib64"
                           SOURCES="${PROJECT_SOURCE_DIR}/src/libs")
heddle_cuda_test(libraries_overloads overloads.cu)
