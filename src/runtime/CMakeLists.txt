heddle_library(cudart 13 array.c context.c copy.c device.c device_runtime.c error.c graph.c interop.c kernel.c
               launch.c memory.c node.c reference.c registry.c stream.c texture.c)
heddle_symbol_version(cudart libcudart.so.13 cuda* __cuda*)
heddle_link_own(cudart cuda)

heddle_library(cudart12 12 cuda12.c forward.c)
heddle_symbol_version(cudart12 libcudart.so.12 cuda* __cuda*)
add_dependencies(cudart12 cudart)
set_property(TARGET cudart12 PROPERTY SOVERSION) # No link name: libcudart.so is CUDA 13's.
set_target_properties(cudart12 PROPERTIES OUTPUT_NAME cudart SUFFIX .so.12)

heddle_archive(cudart forward.c)
heddle_empty_archives(culibos)
