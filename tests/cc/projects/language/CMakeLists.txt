cmake_minimum_required(VERSION 3.22)
project(Language LANGUAGES CXX CUDA)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(parts ${CMAKE_CURRENT_SOURCE_DIR}/../../programs/separate)

add_library(parts STATIC ${parts}/kernels.cu ${parts}/functions.cu)
add_executable(program ${parts}/main.cu)
target_link_libraries(program PRIVATE parts)
set_target_properties(program PROPERTIES CUDA_ARCHITECTURES "75;80-real;120" CUDA_STANDARD 17)
