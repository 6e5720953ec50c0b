set(run ${CMAKE_CURRENT_SOURCE_DIR}/run --heddle ${HEDDLE_TOOLKIT}/bin/heddle)
add_test(NAME random.quick COMMAND ${run} --count 40)

add_custom_target(random-kernels COMMAND ${run} --count 10000 USES_TERMINAL)
add_dependencies(random-kernels toolkit)
