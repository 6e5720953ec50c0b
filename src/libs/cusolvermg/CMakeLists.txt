# Link lines name it beside cuSOLVER. Heddle has none of its routines, so only a GPU runs them, with NVIDIA's library.
heddle_cpu_library(cusolverMg 12 9)
