#error "Heddle does not support the device API of MTGP32; Philox, in curand_kernel.h, needs no tables"
