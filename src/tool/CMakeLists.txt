heddle_part(tool journal.c kernel.c)
target_link_libraries(heddle_tool PUBLIC heddle_cpu)

if(NOT CMAKE_CROSSCOMPILING)
    find_library(JANSSON_LIBRARY jansson REQUIRED)
    heddle_part(report json.c reader.c source.c utf8.c)
    target_link_libraries(heddle_report PUBLIC ${JANSSON_LIBRARY})
endif()
