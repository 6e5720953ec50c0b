# Heddle's front for the CMake package of libcu++, which Thrust and CUB use. It serves projects older than CCCL 3.
include("${CMAKE_CURRENT_LIST_DIR}/upstream.cmake")

if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(_libcudacxx_libcudacxx INTERFACE cxx_std_17)
endif()

# A macro named THRUST would spoil the name of Thrust's inner namespace, so a target that has one goes without that.
set(_heddle_has_macro "$<IN_LIST:THRUST,$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>")
target_compile_options(_libcudacxx_libcudacxx INTERFACE "$<${_heddle_has_macro}:-DTHRUST_DISABLE_ABI_NAMESPACE>"
                                                        "$<${_heddle_has_macro}:-DTHRUST_IGNORE_ABI_NAMESPACE_ERROR>")
unset(_heddle_has_macro)
