heddle_cuda_test(cluster.devices devices.cu)
heddle_cuda_test(cluster.fft fft.cu)
heddle_cuda_test(cluster.ipc ipc.cu)

foreach(suite build nccl nccl_failures nvshmem examples two_hosts)
    add_test(NAME cluster.${suite} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${HEDDLE_TOOLKIT}/bin/heddle
                                           ${CMAKE_CURRENT_BINARY_DIR}/programs ${suite})
    set_tests_properties(cluster.${suite} PROPERTIES SKIP_RETURN_CODE 77 FIXTURES_REQUIRED cluster-programs
                         ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
set_tests_properties(cluster.build PROPERTIES FIXTURES_REQUIRED "" FIXTURES_SETUP cluster-programs)
