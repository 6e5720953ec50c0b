heddle_cuda_test(headers.old_code old_code.cu)
heddle_cuda_test(headers.with_standard_library with_standard_library.cu)
heddle_cuda_test(headers.pipelines pipelines.cu)

# The types that host code shares with kernels must work without a CUDA compiler.
add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE m)
heddle_warnings(from_c)
add_test(NAME headers.from_c COMMAND from_c)
heddle_cuda_test(headers.from_host_compiler from_host_compiler.cu)

# Every function of the narrow floating-point types, which takes a minute.
file(GLOB long_cases ${PROJECT_SOURCE_DIR}/tests/conformance/language/long/*.cu)
add_custom_target(test-narrow-floats USES_TERMINAL
                  COMMAND ${PROJECT_SOURCE_DIR}/tests/conformance/run --heddle $<TARGET_FILE:heddle> ${long_cases})
add_dependencies(test-narrow-floats toolkit)

add_test(NAME headers.together COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/together.sh ${HEDDLE_TOOLKIT})
