heddle_unit_test(test_requests heddle_prof)
target_compile_definitions(test_requests PRIVATE REQUESTS="${CMAKE_CURRENT_SOURCE_DIR}/requests.tsv")

foreach(part Counters Timeline TimelineOnGpu Models Mishaps Page Tutorial)
    add_test(NAME prof.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_prof.py ${HEDDLE_TOOLKIT}/bin/heddle ${part})
    set_tests_properties(prof.${part} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT "HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;NVIDIA_NVCC=${HEDDLE_NVIDIA_NVCC}")
endforeach()
