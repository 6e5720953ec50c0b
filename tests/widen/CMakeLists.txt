heddle_cuda_test(widen.wrapping wrapping.cu)
heddle_cuda_test(widen.many_values many_values.cu)
add_test(NAME widen.forms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_forms.py ${HEDDLE_TOOLKIT})
