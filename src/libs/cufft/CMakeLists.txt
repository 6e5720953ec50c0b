heddle_cpu_library(cufft 12 16 api.c lines.c transform.c)
target_link_libraries(cufft PRIVATE fftw3_threads fftw3f_threads fftw3 fftw3f)
