heddle_part(prof record/cpu.c record/gpu.c record/launches.c record/meter.c record/nvtx.c record/registers.c
            record/requests.c record/sample.c record/timeline.c record/timing.c)
target_link_libraries(heddle_prof PUBLIC heddle_driver heddle_tool)

if(NOT CMAKE_CROSSCOMPILING)
    heddle_part(prof_report report/advice.c report/counts.c report/estimate.c report/json.c report/page.c
                report/profile.c report/summary.c report/trace.c)
    target_link_libraries(heddle_prof_report PUBLIC heddle_report heddle_cpu m)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/report)
    target_compile_options(heddle_prof_report PRIVATE -Wa,-I${folder})
    set_property(SOURCE report/page.c PROPERTY OBJECT_DEPENDS ${folder}/page.css ${folder}/page.js)
endif()
