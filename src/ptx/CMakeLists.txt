find_library(ZSTD zstd REQUIRED)
find_library(LZ4 lz4 REQUIRED)

heddle_part(ptx check.c constant.c fatbin.c forms.c function.c instruction.c isa.c lexer.c link.c module.c print.c
            reach.c scope.c variable.c)
target_link_libraries(heddle_ptx PUBLIC ${ZSTD} ${LZ4})
