heddle_library(cuda 1 choice.c table.c)
target_link_libraries(cuda PRIVATE heddle_driver)
