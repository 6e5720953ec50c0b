string(COMPARE NOTEQUAL "${HEDDLE_SANITIZE}" "" sanitized)
foreach(name test_load test_memory test_process test_work)
    heddle_unit_test(${name} cuda Threads::Threads ${CMAKE_DL_LIBS})
    target_compile_definitions(${name} PRIVATE SANITIZED=${sanitized})
    add_dependencies(${name} heddle-kernelc)
endforeach()

add_library(mock_vendor MODULE mock_vendor.c)
set_target_properties(mock_vendor PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
target_link_options(mock_vendor PRIVATE LINKER:-Bsymbolic)

set(plugin ${CMAKE_CURRENT_BINARY_DIR}/plugin.so)
add_custom_command(OUTPUT ${plugin} DEPENDS plugin.cu toolkit
                   COMMAND heddle cc -shared -Xcompiler -fPIC ${CMAKE_CURRENT_SOURCE_DIR}/plugin.cu -o ${plugin})
add_custom_target(driver_plugin DEPENDS ${plugin})

add_dependencies(test_process mock_vendor driver_plugin)
target_compile_definitions(test_process PRIVATE PLUGIN="${plugin}" OWN_FOLDER="${HEDDLE_TOOLKIT}/lib64"
                           MOCK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# edges.expected was recorded with NVIDIA's driver and a Hopper GPU.
heddle_cuda_test(driver_edges edges.cu)
heddle_cuda_test(driver_conditional conditional.cu)
