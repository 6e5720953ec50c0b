cmake_minimum_required(VERSION 3.22)
project(Heddle VERSION 0.1.0 LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(Toolchain)
include(CTest)
include(CudaPrograms)

foreach(part src/base src/ptx src/lower src/widen src/kernelc src/cpu src/driver src/dispatch src/runtime src/cc
             src/cli include device src/libs examples bench)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
heddle_finish_toolkit()
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
