heddle_part(widen addresses.c alignment.c arithmetic.c atomics.c bind.c bits.c broadcast.c canonical.c cfg.c
            collectives.c control.c cut.c flow.c frame.c gang.c gather.c invariance.c ir.c lanes.c local.c masks.c
            meeting.c memory.c operations.c piece.c prefetch.c probes.c region.c shape.c shields.c specialize.c stepping.c twins.c
            vector.c waits.c widen.c width.c window.c)
target_link_libraries(heddle_widen PUBLIC llvm m)
