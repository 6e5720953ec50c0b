heddle_cuda_test(math_overloads overloads.cu)
heddle_cuda_test(math_flags flags.cu)

# The vector form alone: most of this test's time goes into compiling its kernels.
set(heddle ${HEDDLE_TOOLKIT}/bin/heddle)
set(accuracy ${CMAKE_COMMAND} -E env HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
    ${heddle} run ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.cu -O2 -lmpfr --)
add_test(NAME math_accuracy_against_mpfr COMMAND ${accuracy})
add_custom_target(test-math-long COMMAND ${accuracy} 1000000 DEPENDS toolkit USES_TERMINAL)
