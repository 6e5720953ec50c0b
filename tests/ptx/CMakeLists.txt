set(samples ${CMAKE_CURRENT_SOURCE_DIR}/samples)
add_compile_definitions(SAMPLES="${samples}")
foreach(test parse link fatbin)
    heddle_unit_test(test_ptx_${test} heddle_ptx)
endforeach()

add_executable(ptx_scaling EXCLUDE_FROM_ALL scaling.c)
target_link_libraries(ptx_scaling PRIVATE heddle_ptx)
add_custom_target(ptx-scaling COMMAND ptx_scaling USES_TERMINAL)

# fuzz-parser and fuzz-fatbin, and fuzz for both. Each keeps its corpus and its findings in this build folder.
set(HEDDLE_FUZZ_SECONDS 600 CACHE STRING "How long each fuzzer runs")
file(GLOB fuzzed CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/ptx/*.c ${PROJECT_SOURCE_DIR}/src/base/*.c)
add_custom_target(fuzz)
foreach(name parser fatbin)
    add_custom_command(
        OUTPUT fuzz_${name} DEPENDS fuzz_${name}.c heddle_ptx
        COMMAND ${HEDDLE_CLANG} -std=gnu17 -O1 -g -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined
                -fno-sanitize-recover=all -I${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_${name}.c ${fuzzed}
                ${ZSTD} ${LZ4} -o fuzz_${name})
    add_custom_target(
        fuzz-${name} DEPENDS fuzz_${name} USES_TERMINAL
        COMMAND ${CMAKE_COMMAND} -E make_directory corpus-${name}
        COMMAND ./fuzz_${name} -max_total_time=${HEDDLE_FUZZ_SECONDS} -timeout=30 -rss_limit_mb=4096 corpus-${name} ${samples})
    add_dependencies(fuzz fuzz-${name})
endforeach()
