heddle_library(nvToolsExt 1 nvtx.c)
heddle_symbol_version(nvToolsExt libnvToolsExt.so.1 nvtx*)
