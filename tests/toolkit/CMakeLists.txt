foreach(what headers libraries)
    add_test(NAME toolkit_${what} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.py ${what} ${HEDDLE_CLANG} ${HEDDLE_TOOLKIT})
    set_tests_properties(toolkit_${what} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
