heddle_part(cublas_shared shared.c)
target_link_libraries(heddle_cublas_shared PUBLIC heddle_dense)

heddle_cpu_library(cublas 13 15 check.c cpu_factor.c cpu_matrix.c cpu_vector.c entry.c families.c handle.c legacy.c submit.c
                   gpu/factor.c gpu/issue.c gpu/matrix.c gpu/steps.c gpu/vector.c)
heddle_kernels(cublas gpu/factor.c gpu/factor.cu -arch=compute_60)
heddle_kernels(cublas gpu/steps.c gpu/matrix.cu -arch=compute_60)
heddle_kernels(cublas gpu/vector.c gpu/vector.cu -arch=compute_60)
target_link_libraries(cublas PRIVATE heddle_cublas_shared heddle_gemm)
set_property(SOURCE entry.c PROPERTY COMPILE_OPTIONS -O1 -g1) # Hundreds of functions that only copy their arguments.
