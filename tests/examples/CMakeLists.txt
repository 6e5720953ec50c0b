foreach(example hello vector_add matmul reduction cnn conjugate_gradient turbulence)
    heddle_cuda_test(examples.${example} ${PROJECT_SOURCE_DIR}/examples/${example}.cu)
endforeach()
