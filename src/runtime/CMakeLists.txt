heddle_library(cudart 13 array.c context.c copy.c device.c device_runtime.c error.c graph.c interop.c kernel.c
               launch.c memory.c node.c reference.c registry.c stream.c texture.c)
heddle_symbol_version(cudart libcudart.so.13 cuda* __cuda*)
heddle_link_own(cudart cuda)

heddle_library(cudart12 12 cuda12.c forward.c)
heddle_symbol_version(cudart12 libcudart.so.12 cuda* __cuda*)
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
