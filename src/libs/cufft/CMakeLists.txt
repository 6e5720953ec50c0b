heddle_cuda_compile(kernels.fatbin kernels.cu -fatbin -rdc=true -arch=compute_60)

heddle_cpu_library(cufft 12 16 api.c callback.c lines.c spread.c transform.c gpu/planner.c)
heddle_kernels(cufft gpu/planner.c gpu/passes.cu -arch=compute_60)
heddle_embed(cufft callback.c ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
target_link_libraries(cufft PRIVATE fftw3_threads fftw3f_threads fftw3 fftw3f)
file(CREATE_LINK libcufft_static.a ${HEDDLE_TOOLKIT}/lib64/libcufft_static_nocallback.a SYMBOLIC)
