heddle_unit_test(test_runtime cudart_static ${CMAKE_DL_LIBS})
target_compile_definitions(test_runtime PRIVATE LIBRARIES="${HEDDLE_TOOLKIT}/lib64")
add_dependencies(test_runtime cudart12)

# Each NAME.expected was recorded with NVIDIA's toolkit and a Hopper GPU.
foreach(name arrays devices kernels occupancy old_names per_thread relocatable)
    heddle_cuda_test(runtime_${name} ${name}.cu)
endforeach()
