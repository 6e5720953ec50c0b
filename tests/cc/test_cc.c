#include "cc/dialect/dialect.h"
#include "cc/options.h"
#include "cc/variants.h"
#include "unit.h"

#include <stdlib.h>

static Arena arena;
static Error error;

static bool parse(const char *line, Options *options)
{
    Args words = {0};
    args_split(&arena, &words, line);
    return options_parse(&arena, &words, options, &error);
}

static Options parsed(const char *line)
{
    Options options;
    if (!parse(line, &options))
        fail_msg("%s: %s", line, error.message);
    return options;
}

static const char *joined(Args words)
{
    const char *line = "";
    for_each (word, &words)
        line = arena_format(&arena, "%s%s%s", line, *line ? "|" : "", *word);
    return line;
}

static const char *archs_of(const char *line)
{
    Options options = parsed(line);
    Args names = {0};
    for_each (arch, &options.archs)
        args_add(&arena, &names, arch_suffix(&arena, *arch));
    return joined(names);
}

static void flags_have_many_spellings(void **state)
{
    const char *spellings[] = {"-Ia -Ib", "-I a -I=b", "-Ia,b", "--include-path a --include-path=b",
                               "-include-path a,b"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(joined(parsed(spellings[i]).source_flags), "-Ia|-Ib");
    assert_string_equal(joined(parsed("-DA=1,B '-DF(x,y)=\"a,b\"' -isystem=/s").source_flags),
                        "-DA=1|-DB|-DF(x,y)=\"a,b\"|-isystem|/s");
    assert_string_equal(joined(parsed("-lineinfo -lm -l z -lib -library=c").libraries), "m|z|c");
    assert_true(parsed("-dc").relocatable && parsed("-rdc true").relocatable && !parsed("-dc -rdc=false").relocatable);
    assert_string_equal(parsed("-O3 --optimize 2").optimization, "2");
}

static void the_flags_of_real_builds_are_taken(void **state)
{
    Options options =
        parsed("-g -G -O0 -std=c++11 --std c++20 --extended-lambda --expt-extended-lambda -use_fast_math "
               "-Wno-deprecated-gpu-targets --expt-relaxed-constexpr -maxrregcount 32 --maxrregcount=64 "
               "--threads 0 -t4 -t=0 --machine 64 -m64 -src-in-ptx -ccbin g++ -Xptxas -v -Xptxas=-dlcm=cg "
               "--ptxas-options=-v -Xcudafe --diag_suppress=177 -Werror all-warnings -w -include a.h -dlto "
               "-Werror=cross-execution-space-call,reorder -MD -MT x -MF y -MP -x cu a.cpp b.o");
    assert_int_equal(options.inputs.count, 2);
    assert_int_equal(options.inputs.items[0].kind, INPUT_CUDA);
    assert_int_equal(options.inputs.items[1].kind, INPUT_BINARY);
}

static void host_flags_are_split_as_meant(void **state)
{
    assert_string_equal(joined(parsed("-Xcompiler '-a -b,-c' -Xcompiler ',\"-d\",\"-e\"'").host_flags),
                        "-a|-b|-c|-d|-e");
    assert_string_equal(joined(parsed("-Xcompiler=-fsanitize=address,undefined,-Wl,-z,now").host_flags),
                        "-fsanitize=address,undefined|-Wl,-z,now");
    assert_string_equal(
        joined(parsed("-forward-unknown-to-host-compiler -march=native -O -Werror -Werror=vla").host_flags),
        "-march=native|-O|-Werror|-Werror=vla");
}

static void mistakes_are_named(void **state)
{
    const char *mistakes[][2] = {
        {"-fPIC", "'-fPIC'"},        {"-arch=gfx90", "'gfx90'"},   {"-rdc=yes", "false|true"},
        {"-o", "needs a value"},     {"-c=1", "takes no value"},   {"-m32", "'32'"},
        {"-gencode sm_80", "arch="}, {"-optf /absent", "/absent"}, {"--optix-ir", "not supported"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_false(parse(mistakes[i][0], &(Options){0}));
        assert_non_null(strstr(error.message, mistakes[i][1]));
    }
}

static void any_architecture_is_taken(void **state)
{
    assert_string_equal(archs_of(""), "75");
    assert_string_equal(archs_of("-arch sm_13 -arch=compute_20 -code=sm_20"), "50");
    assert_string_equal(archs_of("-arch=sm_85"), "80");
    assert_string_equal(
        archs_of("-gencode arch=compute_90a,code=sm_90a --generate-code=arch=compute_60,code=[compute_60,sm_60] "
                 "-gencode 'code=\\\"sm_90,compute_90\\\",arch=compute_90' -arch=sm_60"),
        "60|90|90a");
}

static bool tells_apart(const char *text, unsigned older, unsigned newer)
{
    ArchTests tests = {0};
    arch_tests_read(&arena, text, &tests);
    return arch_tests_tell_apart(&tests, (Arch){older}, (Arch){newer});
}

static void sources_tell_some_architectures_apart(void **state)
{
    assert_false(tells_apart("#if defined( __CUDA_ARCH__ )\n#endif // __CUDA_ARCH__ stuff", 75, 90));
    assert_true(tells_apart("#if (__CUDA_ARCH__ >= 800)\n", 75, 80) &&
                !tells_apart("#if __CUDA_ARCH__ >= 800\n", 80, 90));
    assert_true(tells_apart("#if __CUDA_ARCH__ <= 800\n", 80, 86) && !tells_apart("#if __CUDA_ARCH__ > 800\n", 75, 80));
    assert_true(tells_apart("#if __CUDA_ARCH__ == 800\n", 75, 80) && tells_apart("#if __CUDA_ARCH__ != 800\n", 80, 86));
    const char *opaque[] = {"x = __CUDA_ARCH__;", "#if __CUDA_ARCH__ > 10 * 80\n", "#if 2 * __CUDA_ARCH__ > 1\n",
                            "#if __CUDA_ARCH__ >= LEAST\n", "NV_IF_TARGET(NV_PROVIDES_SM_90, ())"};
    for (size_t i = 0; i < COUNT_OF(opaque); i++)
        assert_true(tells_apart(opaque[i], 86, 89));
}

static void the_rewrite_spares_what_only_looks_like_the_dialect(void **state)
{
    const char *plain[] = {
        "friend S &operator<< <>(S &, V<V<T>> (v));",
        "const char *s = \"<< <1>> >(\", *r = R\"x(\" asm(\"%laneid\" :) )x\"; int n = 1'000;",
        "asm(\"mov %%eax, %k0, %[x], %1\" : \"=r\"(a)); asm(\"mov %eax, %ebx\");",
        "#pragma unroll\n#pragma other\nfor (;;);",
        "struct texture; texture<int> t; bool b = a.surface < c > d;",
    };
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_null(dialect_rewrite(&(Dialect){&arena}, plain[i]));
}

/* The rules run on sources that failed to compile, so they must survive anything. */
static void rules_survive_broken_sources(void **state)
{
    static const char *const pieces[] = {
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "<",
        ">",
        ";",
        ":",
        "::",
        ",",
        "=",
        "*",
        "x",
        "0",
        "\"%a",
        "R\"(",
        "asm",
        "default",
        "extern",
        "const",
        "texture",
        "main",
        "\n#pragma unroll\n",
        "__attribute__",
        "__attribute__((shared))",
        "__attribute__((device))",
    };
    static const char *const messages[] = {
        "initialization is not supported for __shared__ variables",
        "variable-sized object may not be initialized",
        "function 'x' cannot overload __host__",
        "reference to __host__ function 'x' in __host__ __device__ function",
        "redefinition of 'x'",
        "note: jump bypasses variable initialization",
    };
    unsigned seed = 1, rewritten = 0;
    for (int round = 0; round < 20000; round++) {
        Arena scratch = {0};
        Text source = {0}, warnings = {0};
        text_format(&source, "# 1 \"f\"\n");
        for (int i = rand_r(&seed) % 16; i >= 0; i--)
            text_format(&source, "%s ", pieces[rand_r(&seed) % COUNT_OF(pieces)]);
        const char *log =
            arena_format(&scratch,
                         "f:1:%d: error: %s\nf:1:%d: note: previous declaration is here, previous definition "
                         "is here, 'x' declared here\n",
                         1 + rand_r(&seed) % 40, messages[round % COUNT_OF(messages)], 1 + rand_r(&seed) % 9);
        const Dialect dialect = {&scratch, .warnings = &warnings};
        rewritten += dialect_rewrite(&dialect, source.bytes) != NULL;
        rewritten += dialect_repair(&dialect, source.bytes, log) != NULL;
        text_free(&source);
        text_free(&warnings);
        arena_free(&scratch);
    }
    assert_true(rewritten > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_have_many_spellings),
        cmocka_unit_test(the_flags_of_real_builds_are_taken),
        cmocka_unit_test(host_flags_are_split_as_meant),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(any_architecture_is_taken),
        cmocka_unit_test(sources_tell_some_architectures_apart),
        cmocka_unit_test(the_rewrite_spares_what_only_looks_like_the_dialect),
        cmocka_unit_test(rules_survive_broken_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
