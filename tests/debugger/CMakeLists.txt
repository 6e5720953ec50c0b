add_test(NAME debugger.gdb COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_gdb.py ${HEDDLE_TOOLKIT})
set_tests_properties(debugger.gdb PROPERTIES SKIP_RETURN_CODE 77
                     ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
