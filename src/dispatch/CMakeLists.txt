heddle_library(cuda 1 choice.c table.c tools.c)
target_link_libraries(cuda PRIVATE heddle_check heddle_prof heddle_driver heddle_tool)
