# The build folder's include/ links to each entry here, so an edited header takes effect at once.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM entries CMakeLists.txt)
foreach(entry ${entries})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${HEDDLE_TOOLKIT}/include/${entry} SYMBOLIC)
endforeach()

# What a CUDA source depends on.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *)
set(HEDDLE_HEADERS ${headers} PARENT_SCOPE)
