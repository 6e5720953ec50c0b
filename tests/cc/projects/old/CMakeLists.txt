cmake_minimum_required(VERSION 3.22)
project(Old LANGUAGES CXX)
find_package(CUDA 13.0 REQUIRED)

cuda_add_executable(program ${CMAKE_CURRENT_SOURCE_DIR}/../../../../examples/vector_add.cu OPTIONS -arch=sm_35)
