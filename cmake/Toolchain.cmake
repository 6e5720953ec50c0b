# Finds clang and LLVM of one version. Defines HEDDLE_LLVM_VERSION, HEDDLE_CLANG, HEDDLE_LLVM_BIN and the target llvm.
find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
             DOC "llvm-config of LLVM 19 or later")
if(NOT HEDDLE_LLVM_CONFIG)
    message(FATAL_ERROR "Heddle needs clang and LLVM 19 or later; `make setup` installs them")
endif()

function(llvm_config variable option)
    execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} ${option} OUTPUT_VARIABLE value OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(${variable} ${value} PARENT_SCOPE)
endfunction()
llvm_config(llvm_version --version)
llvm_config(llvm_include --includedir)
llvm_config(llvm_lib --libdir)
llvm_config(HEDDLE_LLVM_BIN --bindir)
string(REGEX MATCH "^[0-9]+" HEDDLE_LLVM_VERSION ${llvm_version})
set(HEDDLE_CLANG ${HEDDLE_LLVM_BIN}/clang)
if(HEDDLE_LLVM_VERSION LESS 19 OR NOT EXISTS ${HEDDLE_CLANG})
    message(FATAL_ERROR "Heddle needs clang and LLVM 19 or later, and found LLVM ${llvm_version}; "
                        "`make setup` installs them")
endif()

# HEDDLE_TARGET_CLANG compiles for the machine that runs programs and kernels.
set(HEDDLE_TARGET_CLANG ${HEDDLE_CLANG})
if(HEDDLE_CROSS)
    list(APPEND HEDDLE_TARGET_CLANG --target=${HEDDLE_CROSS})
    add_compile_definitions(HEDDLE_CROSS="${HEDDLE_CROSS}")
endif()

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${llvm_include})
target_link_directories(llvm INTERFACE ${llvm_lib})
target_link_libraries(llvm INTERFACE LLVM-${HEDDLE_LLVM_VERSION})
