heddle_program(heddle-nvvm libexec adapt.c link.c main.c)
target_link_libraries(heddle-nvvm PRIVATE llvm)
set(builtins ${CMAKE_CURRENT_SOURCE_DIR}/builtins.ll)
set_source_files_properties(link.c PROPERTIES OBJECT_DEPENDS ${builtins} COMPILE_DEFINITIONS BUILTINS_PATH="${builtins}")

heddle_library(nvvm 4 api.c)
target_link_libraries(nvvm PRIVATE heddle_cc)
add_dependencies(nvvm heddle-nvvm)

# NVIDIA's toolkit has these in nvvm/, and programs look for them there.
foreach(file lib64/libnvvm.so lib64/libnvvm.so.4 include/nvvm.h)
    get_filename_component(folder ${HEDDLE_TOOLKIT}/nvvm/${file} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ../../${file} ${HEDDLE_TOOLKIT}/nvvm/${file} SYMBOLIC)
endforeach()
