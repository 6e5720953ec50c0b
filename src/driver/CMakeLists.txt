heddle_part(driver action.c array.c capture.c conditional.c context.c copy.c debugger.c device.c device_runtime.c dot.c
            errors.c event.c executable.c family.c function.c graph.c ipc.c jit.c launch.c linker.c managed.c memory.c module.c
            nodes.c object.c observer.c pool.c queue.c reference.c region.c run.c settings.c stream.c texture.c user.c
            virtual.c words.c)
target_link_libraries(heddle_driver PUBLIC heddle_cpu heddle_ptx)
