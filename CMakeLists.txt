cmake_minimum_required(VERSION 3.22)
project(Heddle VERSION 0.1.0 LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(Discovery)
include(Toolchain)
include(CTest)
include(CudaPrograms)

if(CMAKE_CROSSCOMPILING) # Only what a program loads: the compilers need an LLVM of the machine that they run on.
    foreach(part base ptx cpu driver tool check prof dispatch runtime)
        add_subdirectory(src/${part})
    endforeach()
    return()
endif()

foreach(part src/base src/ptx src/lower src/widen src/kernelc src/cpu src/driver src/tool src/check src/prof
             src/dispatch src/runtime src/cc src/cli include device src/libs examples bench)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
heddle_finish_toolkit()
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
