set(mpirun ${CMAKE_COMMAND} -E env HEDDLE_DEVICE=cpu mpirun --allow-run-as-root --oversubscribe)
add_custom_target(bench-cluster USES_TERMINAL VERBATIM
                  COMMAND heddle cc -O2 -ccbin mpicxx ${CMAKE_CURRENT_SOURCE_DIR}/all_reduce.cu -lnccl -o all_reduce
                  COMMAND ${mpirun} -n 2 ./all_reduce
                  COMMAND ${mpirun} -n 4 ./all_reduce)
add_dependencies(bench-cluster toolkit)
