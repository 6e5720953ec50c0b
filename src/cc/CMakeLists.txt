heddle_part(cc arch.c args.c check.c clang.c depend.c driver.c foreign.c frontend.c job.c link_device.c link_host.c
            options.c ptxas.c recall.c unit.c variants.c
            dialect/declarations.c dialect/hints.c dialect/repair.c dialect/rewrite.c dialect/tokens.c)
target_compile_definitions(heddle_cc PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}"
                           HEDDLE_LLVM_VERSION=${HEDDLE_LLVM_VERSION} HEDDLE_CLANG_PATH="${HEDDLE_CLANG}")
target_link_libraries(heddle_cc PUBLIC heddle_ptx heddle_cpu)

heddle_program(heddle-bind libexec bind/copies.c bind/launches.c bind/main.c bind/managed.c)
target_link_libraries(heddle-bind PRIVATE llvm)

set(openmp ${HEDDLE_TOOLKIT}/libexec/openmp.bc)
add_custom_command(OUTPUT ${openmp} DEPENDS openmp/openmp.c VERBATIM COMMAND_EXPAND_LISTS
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${HEDDLE_TOOLKIT}/libexec
                   COMMAND ${HEDDLE_TARGET_CLANG} -std=c17 -O2 -fPIC -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>
                           -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/openmp/openmp.c -o ${openmp})
add_custom_target(openmp DEPENDS ${openmp})
add_dependencies(heddle-bind openmp)

heddle_library(nvrtc 13 nvrtc/api.c nvrtc/compile.c)
target_link_libraries(nvrtc PRIVATE heddle_cc)
target_link_options(nvrtc PRIVATE LINKER:--default-symver)
add_dependencies(nvrtc heddle-bind)

heddle_library(nvJitLink 13 nvjitlink/api.c)
target_link_libraries(nvJitLink PRIVATE heddle_cc)
target_link_options(nvJitLink PRIVATE LINKER:--default-symver)

add_subdirectory(nvvm)
