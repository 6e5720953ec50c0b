heddle_program(heddle bin bin2c.c cache.c check.c environment.c info.c main.c prof.c program.c session.c)
target_link_libraries(heddle PRIVATE heddle_cc heddle_cpu heddle_check_report heddle_prof_report heddle_report)
add_dependencies(heddle heddle-audit heddle-bind)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/bin)
foreach(name bin2c nvcc ptxas)
    file(CREATE_LINK heddle ${HEDDLE_TOOLKIT}/bin/${name} SYMBOLIC)
endforeach()

# The loader gives this a C library of its own, beside which no sanitizer can live.
add_library(heddle-audit MODULE audit.c ../base/toolkit.c)
heddle_warnings(heddle-audit)
target_compile_options(heddle-audit PRIVATE -fno-sanitize=all)
target_link_options(heddle-audit PRIVATE -fno-sanitize=all)
set_target_properties(heddle-audit PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/libexec)
