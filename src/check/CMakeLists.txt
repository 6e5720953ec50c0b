heddle_part(check access.c area.c check.c deadlock.c finding.c guard.c job.c knowledge.c meeting.c order.c origin.c
            probe.c race.c services.c shadow.c transfer.c view.c)
target_link_libraries(heddle_check PUBLIC heddle_driver heddle_tool)

if(NOT CMAKE_CROSSCOMPILING)
    heddle_part(instrument instrument/bounds.c instrument/instrument.c instrument/roles.c instrument/taint.c)
    target_link_libraries(heddle_instrument PUBLIC heddle_widen)

    heddle_part(check_report report/collect.c report/formats.c report/symbols.c report/terminal.c report/words.c)
    target_link_libraries(heddle_check_report PUBLIC heddle_report heddle_cpu heddle_ptx)
endif()
