heddle_program(heddle-kernelc libexec main.c object.c target.c)
target_link_libraries(heddle-kernelc PRIVATE heddle_lower heddle_instrument heddle_widen heddle_ptx)
