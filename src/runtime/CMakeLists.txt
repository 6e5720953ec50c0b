if(NOT TARGET cuda)
    return()
endif()

# Every function that a library exports gets the library's soname as its version.
function(heddle_runtime_library name major)
    heddle_library(${name} ${major} ${ARGN})
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "libcudart.so.${major} { global: cuda*; __cuda*; local: *; };\n")
    target_link_options(${name} PRIVATE LINKER:--version-script,${script})
endfunction()

heddle_runtime_library(cudart 13 array.c context.c copy.c device.c error.c graph.c interop.c kernel.c launch.c memory.c
                       node.c reference.c registry.c stream.c texture.c)
target_link_libraries(cudart PRIVATE cuda)
# An RPATH, unlike a RUNPATH, finds our libcuda even where LD_LIBRARY_PATH leads to NVIDIA's.
target_link_options(cudart PRIVATE LINKER:--disable-new-dtags)
set_target_properties(cudart PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)

heddle_runtime_library(cudart12 12 cuda12.c forward.c)
add_dependencies(cudart12 cudart)
set_property(TARGET cudart12 PROPERTY SOVERSION) # No link name: libcudart.so is CUDA 13's.
set_target_properties(cudart12 PROPERTIES OUTPUT_NAME cudart SUFFIX .so.12)

add_library(cudart_static STATIC forward.c)
heddle_warnings(cudart_static)
target_compile_options(cudart_static PRIVATE -fno-sanitize=all -g0)
target_compile_definitions(cudart_static PRIVATE FORWARD_FROM_ARCHIVE HEDDLE_BUILT_LIBRARIES="${HEDDLE_TOOLKIT}/lib64"
                           HEDDLE_INSTALLED_LIBRARIES="${CMAKE_INSTALL_PREFIX}/lib/heddle/lib64")
add_dependencies(cudart_static cudart)
set_target_properties(cudart_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64)

# Link lines name it; Heddle needs nothing from it.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libculibos.a CONTENT "!<arch>\n")
