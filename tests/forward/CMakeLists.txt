# Two libraries that stand in for NVIDIA's, of which one calls the other.
foreach(library cublas cusolver)
    add_library(other_${library} SHARED other_${library}.c)
    set_target_properties(other_${library} PROPERTIES OUTPUT_NAME ${library} C_VISIBILITY_PRESET default)
endforeach()
set_target_properties(other_cublas PROPERTIES SOVERSION 13)
set_target_properties(other_cusolver PROPERTIES SOVERSION 12)
target_link_libraries(other_cusolver PRIVATE other_cublas)
target_link_options(other_cusolver PRIVATE LINKER:-z,now,-z,relro)

heddle_unit_test(test_forward cublas heddle_libs)
target_compile_definitions(test_forward PRIVATE OTHER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_forward other_cusolver)
