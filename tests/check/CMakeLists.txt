heddle_unit_test(test_knowledge heddle_check)

# compute-sanitizer was run on these too: see docs/check.md.
heddle_cuda_test(check.cases cases --jobs 1)

function(check_test name script)
    add_test(NAME check.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py ${HEDDLE_TOOLKIT}/bin/heddle ${ARGN})
    set_tests_properties(check.${name} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

foreach(name memory threads work)
    check_test(${name} scenarios ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu)
endforeach()
check_test(command command)
check_test(planted planted)
