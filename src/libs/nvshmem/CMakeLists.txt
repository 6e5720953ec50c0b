# Its soname is not NVIDIA's, as programs built with NVIDIA's headers cannot use it.
heddle_library(nvshmem_host 0 barrier.c calls.c collective.c heap.c service.c setup.c teams.c)
heddle_link_own(nvshmem_host heddle_cluster heddle_libs cuda)
add_dependencies(libraries nvshmem_host)

# The headers hold the device code. The second is a linker script that names the shared library.
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libnvshmem_device.a CONTENT "!<arch>\n")
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/libnvshmem.a CONTENT "INPUT(-lnvshmem_host)\n")
