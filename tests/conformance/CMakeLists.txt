# Each FOLDER/NAME.cu is the test FOLDER.NAME. Its NAME.expected was recorded on an NVIDIA GPU.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu)
foreach(case ${cases})
    string(REGEX REPLACE "(.*)/(.*)\\.cu" "\\1.\\2" name ${case})
    heddle_cuda_test(${name} ${case})
endforeach()

# The same cases built by NVIDIA's compiler, which takes many minutes.
find_program(HEDDLE_NVIDIA_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin NO_DEFAULT_PATH DOC "NVIDIA's nvcc")
if(HEDDLE_NVIDIA_NVCC)
    add_custom_target(conformance-nvcc USES_TERMINAL
                      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --heddle $<TARGET_FILE:heddle> --nvcc ${HEDDLE_NVIDIA_NVCC})
    add_dependencies(conformance-nvcc toolkit)
endif()
