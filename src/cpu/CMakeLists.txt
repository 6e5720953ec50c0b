heddle_part(cpu cache.c code.c compiler.c device.c fiber.c grid.c heap.c host.c memory.c model.c print.c report.c
            scheduler.c services.c signals.c station.c stepping.c strand.c transfer.c workers.c)
set_source_files_properties(stepping.c PROPERTIES COMPILE_OPTIONS -g0)
