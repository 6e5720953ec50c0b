# The files here check arguments and describe jobs (jobs.h); those in cpu/ run them.
find_library(HEDDLE_ONEDNN dnnl REQUIRED)
find_path(HEDDLE_ONEDNN_INCLUDE dnnl.h REQUIRED)

set(vector_code cpu/arithmetic.c cpu/layers.c cpu/normalize.c cpu/pool.c cpu/strips.c)
heddle_cpu_library(cudnn 9 3000
                   algorithms.c arithmetic.c convolution.c dropout.c layers.c library.c normalization.c pooling.c
                   request.c shapes.c tensor.c windows.c
                   cpu/convolve.c cpu/onednn.c cpu/scratch.c cpu/taps.c ${vector_code})
set_property(SOURCE ${vector_code} PROPERTY COMPILE_OPTIONS ${HEDDLE_VECTOR_FLAGS} -ffp-contract=fast)
target_include_directories(cudnn SYSTEM PRIVATE ${HEDDLE_ONEDNN_INCLUDE})
heddle_link_own(cudnn heddle_dense ${HEDDLE_ONEDNN})
