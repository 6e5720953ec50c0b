# libdevice, the math library that is linked into device code as LLVM bitcode.
set(libdevice ${HEDDLE_TOOLKIT}/nvvm/libdevice/libdevice.10.bc)
file(GLOB sources CONFIGURE_DEPENDS math/*.cpp)
file(GLOB headers CONFIGURE_DEPENDS math/*.h)

# Contraction would ruin the error terms. Whether subnormals are flushed is left to the program that links the library.
set(flags --target=nvptx64-nvidia-cuda -march=sm_50 --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx70
    -std=c++17 -O2 -ffreestanding -nostdinc -nogpulib -fno-exceptions -fno-convergent-functions -fno-math-errno
    -fno-vectorize -fno-slp-vectorize -ffp-contract=off -Xclang -fdenormal-fp-math=dynamic
    -mllvm -nvvm-reflect-enable=false -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)

# One translation unit, so that the functions inline each other.
list(TRANSFORM sources PREPEND --include= OUTPUT_VARIABLE includes)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/nvvm/libdevice)
add_custom_command(OUTPUT ${libdevice}
                   COMMAND ${HEDDLE_CLANG} ${flags} ${includes} -emit-llvm -c -x c++ /dev/null -o ${libdevice}
                   DEPENDS ${sources} ${headers} COMMENT "Building libdevice" VERBATIM COMMAND_EXPAND_LISTS)
add_custom_target(libdevice ALL DEPENDS ${libdevice})
