heddle_part(lower arithmetic.c atomic.c bits.c body.c call.c checking.c collective.c compare.c convert.c debug.c emit.c format.c
            imports.c instructions.c integer.c lower.c matrix.c matrix_memory.c mbarrier.c memory.c operand.c plan.c recursion.c routines.c
            sites.c special.c stepping.c subnormals.c texture.c video.c
            counting.c joining.c weights.c)
target_link_libraries(heddle_lower PUBLIC heddle_ptx llvm)

# routine_file(NAME FLAGS...): compiles routines/NAME.c to bitcode.
macro(routine_file name)
    add_custom_command(
        OUTPUT ${name}.bc DEPENDS routines/${name}.c DEPFILE ${name}.bc.d
        COMMAND ${HEDDLE_TARGET_CLANG} -std=gnu17 -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror> -ffreestanding -fPIC
                -ffp-contract=off -fno-math-errno -fno-stack-protector -fno-jump-tables -fwrapv
                -I${PROJECT_SOURCE_DIR}/src ${ARGN} -MD -MF ${name}.bc.d -emit-llvm
                -c ${CMAKE_CURRENT_SOURCE_DIR}/routines/${name}.c -o ${name}.bc
        COMMAND_EXPAND_LISTS)
    list(APPEND routine_files ${name}.bc)
endmacro()

# What is inlined into a kernel must stay scalar and straight. -O2 would find 128-bit products in it.
set(ONE_LANE -O1 -mllvm -phi-node-folding-threshold=200 -mllvm -two-entry-phi-node-folding-threshold=200)
routine_file(approximate ${ONE_LANE})
routine_file(integer ${ONE_LANE})
routine_file(rounding ${ONE_LANE})
routine_file(texture -O1)
routine_file(matrix -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)
routine_file(warp -O2 -Wno-psabi)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/routines.bc)
add_custom_command(OUTPUT ${bitcode} DEPENDS ${routine_files}
                   COMMAND ${HEDDLE_LLVM_BIN}/llvm-link ${routine_files} -o ${bitcode})
set_source_files_properties(routines.c PROPERTIES OBJECT_DEPENDS ${bitcode}
                            COMPILE_DEFINITIONS ROUTINES_BITCODE="${bitcode}")
