heddle_unit_test(test_cc heddle_cc)

foreach(program dialect managed nvjitlink nvrtc nvvm openmp undefined)
    heddle_cuda_test(cc.${program} programs/${program}.cu)
endforeach()

# Each class of these scripts is a test.
foreach(script commands compiler projects)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS test_${script}.py)
    file(STRINGS test_${script}.py classes REGEX "^class ")
    list(TRANSFORM classes REPLACE "class ([A-Za-z]+).*" "\\1")
    foreach(class ${classes})
        add_test(NAME cc.${class} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py ${class})
        set_tests_properties(cc.${class} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT
                             "HEDDLE_TOOLKIT=${HEDDLE_TOOLKIT};HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
    endforeach()
endforeach()
