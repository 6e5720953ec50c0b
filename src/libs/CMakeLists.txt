# CUDA's libraries, one to a folder. They use the public driver API, so they serve both devices.
heddle_part(libs common/device.c)
target_link_libraries(heddle_libs PUBLIC Threads::Threads)

# heddle_cuda_library(NAME SOVERSION SOURCES...): lib64/libNAME.so.SOVERSION, which exports the names that start with
# NAME, with its soname as their version.
function(heddle_cuda_library name soversion)
    heddle_library(${name} ${soversion} ${ARGN})
    heddle_symbol_version(${name} lib${name}.so.${soversion} "${name}*")
    heddle_link_own(${name} heddle_libs cuda)
    add_dependencies(libraries ${name})
endfunction()
add_custom_target(libraries)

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
    file(GLOB headers ${CMAKE_CURRENT_SOURCE_DIR}/*.h)
    add_custom_command(OUTPUT ${output}
                       COMMAND heddle cc -O3 -I${PROJECT_SOURCE_DIR}/src ${ARGN} ${source} -o ${output}
                       DEPENDS ${source} ${headers} ${HEDDLE_HEADERS} heddle libdevice
                               ${HEDDLE_TOOLKIT}/nvvm/libdevice/libdevice.10.bc
                       VERBATIM)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
