set(examples ${PROJECT_SOURCE_DIR}/examples/openacc)
foreach(source ${examples}/heat.c ${examples}/orbits.f90 ${CMAKE_CURRENT_SOURCE_DIR}/constructs.c
        ${CMAKE_CURRENT_SOURCE_DIR}/runtime.f90)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME openacc.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${HEDDLE_TOOLKIT}/bin/heddle ${source})
    set_tests_properties(openacc.${name} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
