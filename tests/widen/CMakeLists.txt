heddle_cuda_test(widen.wrapping wrapping.cu)
heddle_cuda_test(widen.many_values many_values.cu)
heddle_cuda_test(widen.few_threads few_threads.cu --form vector)
heddle_cuda_test(widen.broadcast broadcast.cu)
heddle_cuda_test(widen.one_address one_address.cu)
add_test(NAME widen.forms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_forms.py ${HEDDLE_TOOLKIT})

# Seeds that once failed: constant divisors with zeros in inactive lanes; gathers that LLVM never finished; a store by
# one lane that it made too wide.
foreach(seed 5405 22473 22663 23735 25730)
    add_test(NAME widen.seed${seed} COMMAND ${PROJECT_SOURCE_DIR}/tests/random/run --heddle ${HEDDLE_TOOLKIT}/bin/heddle
                                            --statements 8 --first ${seed} --count 1)
    set_tests_properties(widen.seed${seed} PROPERTIES FAIL_REGULAR_EXPRESSION "too long")
endforeach()
