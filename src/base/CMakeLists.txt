heddle_part(base arena.c debugger.c diag.c file.c map.c process.c text.c toolkit.c vendor.c)
target_link_libraries(heddle_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
