# A project from the days when Thrust served C++14, which selects its code for Thrust with a macro of that name.
cmake_minimum_required(VERSION 3.18)
project(old_thrust CXX)
set(CMAKE_CXX_STANDARD 14)
find_package(Thrust REQUIRED CONFIG)
thrust_create_target(Thrust)
add_executable(program main.cpp)
target_compile_definitions(program PRIVATE THRUST)
target_link_libraries(program Thrust)
