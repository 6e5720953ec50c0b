# CUDA's libraries, one to a folder. They use the public driver API, so they serve both devices.
set(HEDDLE_VECTOR_FLAGS -O3 -fno-trapping-math -fno-math-errno) # For a file that uses common/vectorize.h.
heddle_part(libs common/call.c common/device.c common/elements.c common/forward.c common/kernels.c)
target_link_libraries(heddle_libs PUBLIC Threads::Threads m ${ZSTD})
set_property(SOURCE common/elements.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS})

# The target openblas: cblas.h, and LAPACK's Fortran names. It is the build without threads, as calls share their work
# among our own workers, under a soname of its own, so that a program's OpenBLAS and ours leave each other alone.
find_library(HEDDLE_OPENBLAS libopenblas.a PATH_SUFFIXES openblas-serial REQUIRED)
find_path(HEDDLE_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-serial openblas REQUIRED)
add_library(openblas SHARED EXCLUDE_FROM_ALL common/openblas.c)
heddle_warnings(openblas)
heddle_symbol_version(openblas HEDDLE "cblas_*" "[sdczi]*_")
target_include_directories(openblas SYSTEM INTERFACE ${HEDDLE_OPENBLAS_INCLUDE})
target_link_libraries(openblas PRIVATE -Wl,--whole-archive ${HEDDLE_OPENBLAS} -Wl,--no-whole-archive
                      -l:libgfortran.so.5 heddle_base Threads::Threads m)
target_link_options(openblas PRIVATE LINKER:-z,nodelete,-z,noexecstack,-Bsymbolic,--strip-debug
                    LINKER:--wrap,blas_memory_alloc,--wrap,blas_memory_free,--wrap,xerbla_)
set_target_properties(openblas PROPERTIES OUTPUT_NAME heddle-openblas LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64)

# Dense matrices of any type: common/matrix.h, gemm.h and fortran.h.
heddle_part(dense common/fortran.c common/gemm.c common/matrix.c)
target_link_libraries(heddle_dense PUBLIC heddle_libs openblas)
set_property(SOURCE common/matrix.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS} -fopenmp-simd -fcx-limited-range)

# heddle_cuda_library(NAME SOVERSION SOURCES...): lib64/libNAME.so.SOVERSION, which exports the names that start with
# NAME, with its soname as their version. NVIDIA's NCCL has no versions, so the folder of ours sets UNVERSIONED.
function(heddle_cuda_library name soversion)
    heddle_library(${name} ${soversion} ${ARGN})
    if(UNVERSIONED)
        heddle_symbol_version(${name} "" "${name}*")
    else()
        heddle_symbol_version(${name} lib${name}.so.${soversion} "${name}*")
    endif()
    heddle_link_own(${name} heddle_libs cuda)
    add_dependencies(libraries ${name})
endfunction()
add_custom_target(libraries)

# heddle_exports(NAME SOVERSION NOT_SUPPORTED): reads the names in the folder's exports.txt, one to a line, and makes
# libNAME_static.a of them. NOT_SUPPORTED is the number that a function returns if it is not there.
function(heddle_exports name soversion not_supported)
    set(here ${CMAKE_CURRENT_BINARY_DIR})
    set(common ${PROJECT_SOURCE_DIR}/src/libs/common)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt)
    file(READ exports.txt names)
    string(REGEX REPLACE "([^\n]+)" "EXPORT(\\1)" exports "${names}")
    string(REGEX REPLACE "([^\n]+)" "#pragma redefine_extname \\1 cpu_\\1" renames "${names}")
    file(CONFIGURE OUTPUT ${here}/exports.def CONTENT "${exports}")
    file(CONFIGURE OUTPUT ${here}/renames.h CONTENT "${renames}")
    set_property(SOURCE ${common}/archive.c ${common}/exports.c PROPERTY COMPILE_DEFINITIONS
                 SONAME="lib${name}.so.${soversion}" NOT_SUPPORTED=${not_supported})

    heddle_archive(${name} ${common}/archive.c)
    target_include_directories(${name}_static PRIVATE ${here})
    add_dependencies(libraries ${name}_static)
endfunction()

# heddle_cpu_library(NAME SOVERSION NOT_SUPPORTED SOURCES...): both, for a library that can leave a GPU to NVIDIA's. It
# exports every name in exports.txt. Each must be declared before it is defined, or gcc does not rename it.
function(heddle_cpu_library name soversion not_supported)
    heddle_cuda_library(${name} ${soversion} ${PROJECT_SOURCE_DIR}/src/libs/common/exports.c ${ARGN})
    heddle_exports(${name} ${soversion} ${not_supported})
    target_compile_options(${name} PRIVATE "SHELL:-include ${CMAKE_CURRENT_BINARY_DIR}/renames.h")
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# heddle_embed(LIBRARY SOURCE FILE): lets SOURCE name FILE, by its base name, in EMBED.
function(heddle_embed library source file)
    get_filename_component(file ${file} ABSOLUTE)
    get_filename_component(folder ${file} DIRECTORY)
    target_compile_options(${library} PRIVATE -Wa,-I${folder})
    set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${file})
endfunction()

# heddle_cuda_compile(OUTPUT SOURCE FLAGS...): a rule that runs `heddle cc`; OUTPUT is in the current build folder.
function(heddle_cuda_compile output source)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(folder ${source} DIRECTORY)
    file(GLOB headers ${CMAKE_CURRENT_SOURCE_DIR}/*.h ${folder}/*.*h ${PROJECT_SOURCE_DIR}/src/libs/common/*.cuh)
    add_custom_command(OUTPUT ${output}
                       COMMAND heddle cc -O3 -I${PROJECT_SOURCE_DIR}/src ${ARGN} ${source} -o ${output}
                       DEPENDS ${source} ${headers} ${HEDDLE_HEADERS} heddle libdevice
                               ${HEDDLE_TOOLKIT}/nvvm/libdevice/libdevice.10.bc
                       VERBATIM)
endfunction()

# heddle_kernels(LIBRARY SOURCE NAME.cu FLAGS...): lets SOURCE say EMBED_KERNELS(NAME); see common/kernels.h. With
# NAME=FILE.cu, one file can be compiled in several ways.
function(heddle_kernels library source kernels)
    string(REGEX MATCH "([a-z0-9_]+)(=|\\.cu$)" name ${kernels})
    set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_MATCH_1}.ptx)
    string(REGEX REPLACE ".*=" "" file ${kernels})
    heddle_cuda_compile(${ptx} ${file} -ptx ${ARGN})
    add_custom_command(OUTPUT ${ptx}.zst DEPENDS ${ptx} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DFILE=${ptx} -P ${PROJECT_SOURCE_DIR}/cmake/Compress.cmake)
    heddle_embed(${library} ${source} ${ptx}.zst)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
