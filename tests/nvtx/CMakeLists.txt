add_library(nvtx_listener MODULE listener.c)
heddle_warnings(nvtx_listener)
heddle_cuda_test(nvtx_ranges ranges.cu)
set_property(TEST nvtx_ranges APPEND PROPERTY ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:nvtx_listener>)
