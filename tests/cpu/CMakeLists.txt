heddle_unit_test(test_device_memory heddle_cpu)
heddle_unit_test(test_workers heddle_cpu m)
foreach(count 1 5)
    add_test(NAME test_workers_${count} COMMAND test_workers)
    set_tests_properties(test_workers_${count} PROPERTIES ENVIRONMENT HEDDLE_THREADS=${count})
endforeach()

foreach(program texture_references texture_sampling waiting)
    heddle_cuda_test(cpu_${program} ${program}.cu)
endforeach()
if(HEDDLE_LLVM_VERSION GREATER_EQUAL 22) # Earlier clangs refuse a launch in a kernel.
    heddle_cuda_test(cpu_device_runtime device_runtime.cu)
endif()

add_test(NAME cpu_application COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/test_application.py ${HEDDLE_TOOLKIT}
                                      ${llvm_lib}/libLLVM-${HEDDLE_LLVM_VERSION}.so)
