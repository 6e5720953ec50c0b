# How every part of Heddle is compiled. The build folder is laid out as the toolkit folder is.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

option(HEDDLE_WERROR "Treat compiler warnings as errors" OFF)
set(HEDDLE_SANITIZE "" CACHE STRING "Sanitizers for the host code, such as address,undefined")
set(HEDDLE_CROSS "" CACHE STRING "aarch64-linux-gnu, for compilers that run here and make code for that")

if(NOT HEDDLE_TOOLKIT) # A cross build puts its libraries beside the compilers of another build.
    set(HEDDLE_TOOLKIT ${PROJECT_BINARY_DIR})
endif()
find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
if(HEDDLE_SANITIZE)
    add_compile_options(-fsanitize=${HEDDLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HEDDLE_SANITIZE})
endif()

function(heddle_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
endfunction()

# heddle_part(NAME SOURCES...): a layer, as the static library heddle_NAME.
function(heddle_part name)
    add_library(heddle_${name} STATIC ${ARGN})
    heddle_warnings(heddle_${name})
    if(NOT name STREQUAL base)
        target_link_libraries(heddle_${name} PUBLIC heddle_base)
    endif()
endfunction()

# heddle_program(NAME FOLDER SOURCES...): a program in a folder of the toolkit.
function(heddle_program name folder)
    add_executable(${name} ${ARGN})
    heddle_warnings(${name})
    target_link_libraries(${name} PRIVATE heddle_base)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/${folder})
endfunction()

# heddle_library(NAME SOVERSION SOURCES...): lib64/libNAME.so.SOVERSION, which is never unloaded.
function(heddle_library name soversion)
    add_library(${name} SHARED ${ARGN})
    heddle_warnings(${name})
    target_link_libraries(${name} PRIVATE heddle_base)
    target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
    if(NOT HEDDLE_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:-z,defs)
    endif()
    set_target_properties(${name} PROPERTIES SOVERSION ${soversion} LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64)
    if(NOT name MATCHES "[0-9]$") # One for an older release has no name to link it by.
        heddle_announce(${name})
    endif()
endfunction()

# heddle_archive(LIBRARY SOURCE): lib64/libLIBRARY_static.a, which holds stubs for the shared library (base/stub.h).
function(heddle_archive library source)
    set(archive ${library}_static)
    add_library(${archive} STATIC ${source})
    heddle_warnings(${archive})
    target_compile_options(${archive} PRIVATE -fno-sanitize=all -g0)
    target_compile_definitions(${archive} PRIVATE STUB_IN_ARCHIVE HEDDLE_BUILT_LIBRARIES="${HEDDLE_TOOLKIT}/lib64"
                               HEDDLE_INSTALLED_LIBRARIES="${CMAKE_INSTALL_PREFIX}/lib/heddle/lib64")
    add_dependencies(${archive} ${library})
    set_target_properties(${archive} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT}/lib64)
endfunction()

# heddle_empty_archives(NAMES...): those that link lines name, and from which Heddle needs nothing.
function(heddle_empty_archives)
    foreach(name ${ARGN})
        file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/lib64/lib${name}.a CONTENT "!<arch>\n")
    endforeach()
endfunction()

# heddle_symbol_version(LIBRARY VERSION PATTERNS...): exports the names that match, under this version, and no others.
function(heddle_symbol_version library version)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${library}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "${version} { global: ${ARGN}; local: *; };\n")
    target_link_options(${library} PRIVATE LINKER:--version-script,${script})
endfunction()

# heddle_link_own(TARGET LIBRARIES...): links libraries of this toolkit. An RPATH, unlike a RUNPATH, finds them even
# where LD_LIBRARY_PATH leads to NVIDIA's.
function(heddle_link_own target)
    target_link_libraries(${target} PRIVATE ${ARGN})
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../lib64 BUILD_WITH_INSTALL_RPATH ON)
endfunction()
