heddle_cpu_library(cusolver 12 9 blocked.c eigen.c entries.c handles.c jacobi.c linear.c orthogonal.c
                   problem.c refine.c singular.c view.c)
target_link_libraries(cusolver PRIVATE heddle_dense)
set_property(SOURCE jacobi.c PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS})
heddle_empty_archives(cusolver_lapack_static cusolver_metis_static lapack_static metis_static)
