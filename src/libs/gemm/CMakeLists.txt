# Matrix products as kernels: gemm.h.
heddle_part(gemm complex.c gemm.c hopper.c portable.c)
target_link_libraries(heddle_gemm PUBLIC heddle_libs)
heddle_kernels(heddle_gemm hopper.c hopper.cu -arch=compute_90a)
heddle_kernels(heddle_gemm portable.c plain.cu -arch=compute_60)
foreach(capability 80 89 90)
    heddle_kernels(heddle_gemm portable.c ampere_${capability}=ampere.cu -arch=compute_${capability})
endforeach()
