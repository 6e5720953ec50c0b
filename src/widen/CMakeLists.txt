heddle_part(widen alignment.c arithmetic.c bind.c bits.c canonical.c cfg.c cut.c invariance.c ir.c local.c piece.c
            specialize.c vector.c waits.c widen.c)
target_link_libraries(heddle_widen PUBLIC llvm m)
