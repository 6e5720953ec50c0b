# Each folder builds one library.
file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(library ${libraries})
    get_filename_component(folder ${library} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
