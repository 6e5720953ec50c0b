heddle_cuda_compile(kernels.fatbin kernels.cu -fatbin -rdc=true -arch=compute_60)

heddle_cpu_library(cufft 12 16 api.c callback.c lines.c transform.c)
heddle_embed(cufft callback.c ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
target_link_libraries(cufft PRIVATE fftw3_threads fftw3f_threads fftw3 fftw3f)

# Programs with callbacks link these. The first is a linker script that names the shared library.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libcufft_static.a CONTENT "INPUT(-lcufft)\n")
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libculibos.a CONTENT "!<arch>\n")
