heddle_unit_test(test_lower heddle_lower)

# docs/compatibility.md lists the instructions; `ninja instruction-list` brings it up to date.
set(page ${PROJECT_SOURCE_DIR}/docs/compatibility.md)
add_executable(list_instructions list_instructions.c)
heddle_warnings(list_instructions)
target_link_libraries(list_instructions PRIVATE heddle_lower)
add_test(NAME instruction_list_is_current COMMAND list_instructions --check ${page})
add_custom_target(instruction-list COMMAND list_instructions --write ${page})
