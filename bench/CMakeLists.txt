# docs/performance.md describes the benchmarks.
set(heddle ${HEDDLE_TOOLKIT}/bin/heddle)
set(compare ${CMAKE_CURRENT_SOURCE_DIR}/compare --cuda-cc "${heddle} cc")
add_custom_target(bench USES_TERMINAL VERBATIM
                  COMMAND ${compare} --set ${CMAKE_CURRENT_SOURCE_DIR}/textbook
                  COMMAND ${compare} --set ${CMAKE_CURRENT_SOURCE_DIR}/applied
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/overheads/measure --heddle ${heddle})
add_dependencies(bench toolkit)

add_subdirectory(cluster)
add_subdirectory(libraries)

add_custom_target(bench-gpu USES_TERMINAL VERBATIM
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/libraries --heddle ${heddle}
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/compilers --heddle ${heddle})
add_dependencies(bench-gpu toolkit)

add_custom_target(bench-prof USES_TERMINAL VERBATIM COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/prof --heddle ${heddle})
add_dependencies(bench-prof toolkit)
