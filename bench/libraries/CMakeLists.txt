# Each NAME.cu measures a library against a peer in the same run. A line "// flags: ..." in it adds to how it is built.
find_file(HEDDLE_THREADED_OPENBLAS libopenblas.so.0 PATH_SUFFIXES openblas-pthread
          PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib DOC "The peer for dense linear algebra")
file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} flags REGEX "^// flags:")
    string(REPLACE "// flags:" "" flags "${flags}")
    separate_arguments(flags UNIX_COMMAND "${flags}")
    list(APPEND commands COMMAND heddle cc -O2 ${source} ${flags} -ldl -DOPENBLAS="${HEDDLE_THREADED_OPENBLAS}" -o ${name}
                         COMMAND ${CMAKE_COMMAND} -E env HEDDLE_DEVICE=cpu ./${name})
endforeach()
add_custom_target(bench-libraries ${commands} USES_TERMINAL VERBATIM)
add_dependencies(bench-libraries toolkit)
