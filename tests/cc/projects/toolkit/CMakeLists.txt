cmake_minimum_required(VERSION 3.22)
project(Toolkit LANGUAGES C)
find_package(CUDAToolkit 13.0 REQUIRED)

add_executable(program versions.c)
target_link_libraries(program PRIVATE CUDA::cudart_static CUDA::cuda_driver CUDA::nvrtc)
