find_library(CMOCKA cmocka REQUIRED)

add_custom_target(unit-tests)

# heddle_unit_test(NAME LIBRARIES...): the cmocka program built from NAME.c in the current folder.
function(heddle_unit_test name)
    add_executable(${name} ${name}.c)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${ARGN} ${CMOCKA})
    add_test(NAME ${name} COMMAND ${name})
    add_dependencies(unit-tests ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS unit
                         ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

# heddle_test_with_kernels(NAME): runs a library's unit test again, with the kernels that a GPU would run. They are many
# and run briefly, so the thread form is the quicker one.
function(heddle_test_with_kernels name)
    add_test(NAME ${name}_kernels COMMAND ${name})
    set_tests_properties(${name}_kernels PROPERTIES ENVIRONMENT
                         "HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;HEDDLE_LIBRARIES=kernels;HEDDLE_VECTORIZE=0")
endfunction()

# Each folder tests one part.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
