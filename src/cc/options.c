/* One table describes every flag, and drives both the parser and the help. A flag is written with one dash or two,
 * under either of its names, and its value follows after '=' or as the next word. */
#include "cc/options.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_FILE_DEPTH = 16 };

typedef struct Flag Flag;

typedef struct {
    Arena *arena;
    Options *options;
    Error *error;
    Args unknown;
    bool forward_unknown;
    const char *arch; /* The last -arch. */
    unsigned depth;   /* Of options files. */
} Parser;

typedef bool Action(Parser *parser, const Flag *flag, const char *value);

typedef enum {
    TAKES_NOTHING,
    TAKES_VALUE,
    TAKES_LIST,  /* Values separated by commas; the action gets each. */
    TAKES_FLAGS, /* Another tool's flags, separated by commas or spaces. */
} Takes;

struct Flag {
    const char *name, *alias;
    const char *help; /* NULL for a flag that has no effect here. */
    Takes takes;
    Action *action;
    size_t field;     /* The member of Options that the action sets, */
    int number;       /* and to what. */
    const char *word; /* What the action passes on, or the choices for the value, separated by '|'. */
};

static bool parse_words(Parser *parser, const Args *words);

static void *field_of(Parser *parser, const Flag *flag) { return (char *)parser->options + flag->field; }

static bool refuse(Parser *parser, const Flag *flag, const char *value, const char *expected)
{
    return error_set(parser->error, ERROR_INVALID, "'%s' is not a value for -%s, which takes %s", value, flag->alias,
                     expected);
}

/* The value's place among the flag's choices, or -1 after an error. */
static int choose(Parser *parser, const Flag *flag, const char *value)
{
    const char *choice = flag->word;
    for (int place = 0;; place++) {
        size_t length = strcspn(choice, "|");
        if (strlen(value) == length && !memcmp(choice, value, length))
            return place;
        if (!choice[length])
            break;
        choice += length + 1;
    }
    refuse(parser, flag, value, flag->word);
    return -1;
}

/* Actions that many flags share. */

#define ACTION(name)                                                           \
    static bool name(Parser *parser, const Flag *flag __attribute__((unused)), \
                     const char *value __attribute__((unused)))

ACTION(ignore) { return !flag->word || choose(parser, flag, value) >= 0; }
ACTION(lack) { return error_set(parser->error, ERROR_UNSUPPORTED, "-%s is not supported", flag->alias); }

ACTION(set_goal)
{
    parser->options->goal = MAX(parser->options->goal, (Goal)flag->number);
    if (flag->field)
        *(bool *)field_of(parser, flag) = true;
    return true;
}

/* Of the choices, any but the first means true. */
ACTION(set_bool)
{
    int choice = value ? choose(parser, flag, value) : 1;
    *(bool *)field_of(parser, flag) = choice > 0;
    return choice >= 0;
}

ACTION(set_string)
{
    *(const char **)field_of(parser, flag) = value;
    return !flag->word || choose(parser, flag, value) >= 0;
}

ACTION(pass_on)
{
    args_add(parser->arena, (Args *)field_of(parser, flag), flag->word, value);
    return true;
}

ACTION(pass_joined)
{
    return pass_on(parser, &(Flag){.field = flag->field}, arena_format(parser->arena, "%s%s", flag->word, value));
}

/* Actions of single flags. */

ACTION(add_linker_flag)
{
    return array_push(parser->arena, &parser->options->inputs, (Input){INPUT_LINKER_FLAG, value});
}

ACTION(forward_unknown)
{
    parser->forward_unknown = true;
    return true;
}

ACTION(write_user_dependencies)
{
    parser->options->dependencies.wanted = parser->options->dependencies.without_system = true;
    return true;
}

ACTION(set_runtime)
{
    int choice = choose(parser, flag, value);
    parser->options->runtime = (RuntimeLinkage)choice;
    return choice >= 0;
}

ACTION(set_default_stream)
{
    parser->options->per_thread_stream = equal(value, "per-thread");
    return choose(parser, flag, value) >= 0;
}

ACTION(use_fast_math)
{
    Options *options = parser->options;
    options->fast_math = options->flush_to_zero = true;
    options->precise_division = options->precise_root = false;
    return true;
}

ACTION(make_warnings_errors)
{
    int choice = choose(parser, flag, value);
    const char *const as_clang[] = {"-Werror", "-Werror=reorder", "-Werror=deprecated-declarations"};
    if (choice >= 0 && (size_t)choice < COUNT_OF(as_clang))
        args_add(parser->arena, &parser->options->clang_warnings, as_clang[choice]);
    return choice >= 0;
}

ACTION(set_arch)
{
    parser->arch = value;
    return true;
}

static bool add_arch(Parser *parser, const char *name)
{
    return arch_add(parser->arena, &parser->options->archs, name) ||
           error_set(parser->error, ERROR_INVALID, "unknown GPU architecture '%s'; one is written as sm_80 is", name);
}

/* Only the virtual architecture counts, since PTX is all that is ever kept. */
ACTION(generate_code)
{
    char *bare = arena_alloc(parser->arena, strlen(value) + 1, 1);
    for (char *out = bare; *value; value++)
        if (!strchr("\"'\\ ", *value))
            *out++ = *value;
    const char *arch = strstr(bare, "arch=");
    if (!arch)
        return refuse(parser, flag, bare, "arch=ARCH,code=CODE");
    arch += strlen("arch=");
    return add_arch(parser, arena_copy(parser->arena, arch, strcspn(arch, ",")));
}

ACTION(read_options_file)
{
    if (parser->depth == MAX_FILE_DEPTH)
        return error_set(parser->error, ERROR_INVALID, "the options file %s includes itself", value);
    Text contents = {0};
    bool ok = file_read(value, &contents, parser->error);
    const char *line = text_keep(parser->arena, &contents);
    Args words = {0};
    args_split(parser->arena, &words, text_without_byte_order_mark(line));
    parser->depth++;
    ok = ok && parse_words(parser, &words);
    parser->depth--;
    return ok;
}

#define AT(member) offsetof(Options, member)
#define GOAL(goal) TAKES_NOTHING, set_goal, .number = (goal)
#define GOAL_AND(goal, member) TAKES_NOTHING, set_goal, AT(member), .number = (goal)
#define SWITCH(member) TAKES_NOTHING, set_bool, .field = AT(member)
#define BOOLEAN(member) TAKES_VALUE, set_bool, AT(member), .word = "false|true"
#define STRING(member) TAKES_VALUE, set_string, .field = AT(member)
#define PASS(takes, member, as) takes, pass_on, AT(member), .word = (as)
#define JOIN(takes, member, as) takes, pass_joined, AT(member), .word = (as)
#define CALL(takes, function) takes, .action = (function)
#define IGNORED NULL, CALL(TAKES_NOTHING, ignore)
#define IGNORED_VALUE NULL, CALL(TAKES_VALUE, ignore)
#define LACKING NULL, CALL(TAKES_NOTHING, lack)

static const Flag flags[] = {
    /* What to make. */
    {"link", "link", "Make a program (the default)", GOAL(GOAL_PROGRAM)},
    {"run", "run", "Make a program and run it", SWITCH(run)},
    {"run-args", "run-args", "Arguments for -run", PASS(TAKES_LIST, run_arguments, NULL)},
    {"shared", "shared", "Make a shared library", SWITCH(shared)},
    {"lib", "lib", "Make a static library", GOAL(GOAL_ARCHIVE)},
    {"relocatable-link", "r", "Link into one object", SWITCH(relocatable_link)},
    {"compile", "c", "Make objects", GOAL(GOAL_OBJECT)},
    {"device-w", "dw", "The same as -c", GOAL(GOAL_OBJECT)},
    {"device-c", "dc", "The same as -c -rdc=true", GOAL_AND(GOAL_OBJECT, relocatable)},
    {"device-link", "dlink", "Link relocatable device code into an object", SWITCH(device_link)},
    {"no-device-link", "nodlink", "Link without linking device code", SWITCH(no_device_link)},
    {"ptx", "ptx", "Make PTX", GOAL(GOAL_PTX)},
    {"fatbin", "fatbin", "Make a fat binary that holds PTX", GOAL(GOAL_FATBIN)},
    {"cubin", "cubin", "The same, named as a cubin", GOAL(GOAL_CUBIN)},
    {"preprocess", "E", "Only preprocess", GOAL(GOAL_PREPROCESSED)},
    {"output-file", "o", "Name the result", STRING(output)},
    {"output-directory", "odir", "Put results in this folder", STRING(output_folder)},

    /* Dependencies. */
    {"generate-dependencies", "M", "Only write a rule for make", GOAL(GOAL_DEPENDENCIES)},
    {"generate-nonsystem-dependencies", "MM", "The same, without system headers",
     GOAL_AND(GOAL_DEPENDENCIES, dependencies.without_system)},
    {"generate-dependencies-with-compile", "MD", "Also write a rule for make", SWITCH(dependencies.wanted)},
    {"generate-nonsystem-dependencies-with-compile", "MMD", "The same, without system headers",
     CALL(TAKES_NOTHING, write_user_dependencies)},
    {"dependency-output", "MF", "Write the rule to this file", STRING(dependencies.file)},
    {"dependency-target-name", "MT", "The rule's target", STRING(dependencies.target)},
    {"generate-dependency-targets", "MP", "Add an empty rule for each header", SWITCH(dependencies.phony)},

    /* Sources. */
    {"x", "x", "The language of all sources", STRING(language), .word = "c|c++|cu"},
    {"std", "std", "The C++ standard", STRING(standard)},
    {"include-path", "I", "Search this folder for headers", JOIN(TAKES_LIST, source_flags, "-I")},
    {"system-include", "isystem", "The same, for system headers", PASS(TAKES_LIST, source_flags, "-isystem")},
    {"pre-include", "include", "Include this header first", PASS(TAKES_LIST, source_flags, "-include")},
    {"define-macro", "D", "Define a macro", JOIN(TAKES_LIST, source_flags, "-D")},
    {"undefine-macro", "U", "Undefine a macro", JOIN(TAKES_LIST, source_flags, "-U")},
    {"extended-lambda", "expt-extended-lambda", "Define the macro for device lambdas, which always work",
     PASS(TAKES_NOTHING, source_flags, "-D__CUDACC_EXTENDED_LAMBDA__")},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", "Likewise for host constexpr functions in device code",
     PASS(TAKES_NOTHING, source_flags, "-D__CUDACC_RELAXED_CONSTEXPR__")},
    {"ftemplate-depth", "ftemplate-depth", "Limit the nesting of templates",
     JOIN(TAKES_VALUE, source_flags, "-ftemplate-depth=")},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "Limit the notes on one error",
     JOIN(TAKES_VALUE, source_flags, "-ftemplate-backtrace-limit=")},
    {"default-stream", "default-stream", "What stream 0 means", CALL(TAKES_VALUE, set_default_stream),
     .word = "legacy|null|per-thread"},

    /* Device code. */
    {"gpu-architecture", "arch", "sm_NN, compute_NN, native, all or all-major", CALL(TAKES_VALUE, set_arch)},
    {"generate-code", "gencode", "arch=compute_NN,code=...; may be repeated", CALL(TAKES_VALUE, generate_code)},
    {"relocatable-device-code", "rdc", "Let device code refer to other files", BOOLEAN(relocatable)},
    {"generate-line-info", "lineinfo", "Record source lines in device code", SWITCH(line_info)},
    {"device-debug", "G", "The same, and leave device code as written, for gdb", SWITCH(device_debug)},
    {"dopt", "dopt", "Optimise device code in spite of -G", TAKES_VALUE, set_bool, AT(device_optimization),
     .word = "off|on"},
    {"use_fast_math", "use-fast-math", "Approximate functions, division and roots; flush to zero",
     CALL(TAKES_NOTHING, use_fast_math)},
    {"ftz", "ftz", "Flush subnormal floats to zero", BOOLEAN(flush_to_zero)},
    {"prec-div", "prec-div", "Round float division correctly", BOOLEAN(precise_division)},
    {"prec-sqrt", "prec-sqrt", "Round float square roots correctly", BOOLEAN(precise_root)},
    {"fmad", "fmad", "Fuse multiplications and additions", BOOLEAN(fuse)},
    {"restrict", "restrict", "No pointer parameter of a kernel aliases another", SWITCH(restrict_parameters)},

    /* Host code. */
    {"optimize", "O", "The optimisation level of host code", STRING(optimization)},
    {"debug", "g", "Debugging information for host code", PASS(TAKES_NOTHING, host_flags, "-g")},
    {"profile", "pg", "Instrument host code for gprof", PASS(TAKES_NOTHING, host_flags, "-pg")},
    {"no-exceptions", "noeh", "Turn exceptions off", PASS(TAKES_NOTHING, host_flags, "-fno-exceptions")},
    {"compiler-options", "Xcompiler", "Flags for compiling and linking host code", PASS(TAKES_FLAGS, host_flags, NULL)},
    {"compiler-bindir", "ccbin", "The compiler for C and C++ files and linking, or its folder", STRING(host_compiler)},
    {"forward-unknown-to-host-compiler", "forward-unknown-opts", "Treat unknown flags as if given to -Xcompiler",
     CALL(TAKES_NOTHING, forward_unknown)},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", "The same",
     CALL(TAKES_NOTHING, forward_unknown)},

    /* Linking. */
    {"library", "l", "Link this library", PASS(TAKES_LIST, libraries, NULL)},
    {"library-path", "L", "Search this folder for libraries", PASS(TAKES_LIST, library_folders, NULL)},
    {"cudart", "cudart", "How to link the runtime", CALL(TAKES_VALUE, set_runtime), .word = "static|shared|none"},
    {"linker-options", "Xlinker", "Flags for the linker", CALL(TAKES_FLAGS, add_linker_flag)},
    {"archiver-binary", "arbin", "The archiver for -lib", STRING(archiver)},
    {"archive-options", "Xarchive", "Flags for the archiver", PASS(TAKES_FLAGS, archiver_flags, NULL)},

    /* Warnings. */
    {"disable-warnings", "w", "Show no warnings", SWITCH(no_warnings)},
    {"Werror", "Werror", "Make warnings errors", CALL(TAKES_LIST, make_warnings_errors),
     .word = "all-warnings|reorder|deprecated-declarations|cross-execution-space-call|default-stream-launch|"
             "missing-launch-bounds|ext-lambda-captures-this"},
    {"Wreorder", "Wreorder", "Warn of reordered member initialisers", PASS(TAKES_NOTHING, clang_warnings, "-Wreorder")},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", "Do not warn of deprecated names",
     PASS(TAKES_NOTHING, host_flags, "-Wno-deprecated-declarations")},

    /* The driver itself. */
    {"options-file", "optf", "Read flags from this file", CALL(TAKES_LIST, read_options_file)},
    {"verbose", "v", "Show each command", SWITCH(verbose)},
    {"dryrun", "dryrun", "Show the commands without running them", SWITCH(dry_run)},
    {"keep", "save-temps", "Keep intermediate files", SWITCH(keep)},
    {"keep-dir", "keep-dir", "The folder for -keep", STRING(keep_folder)},
    {"list-gpu-code", "code-ls", "List the architectures, as sm_NN", GOAL(GOAL_REAL_ARCHS)},
    {"list-gpu-arch", "arch-ls", "List the architectures, as compute_NN", GOAL(GOAL_VIRTUAL_ARCHS)},
    {"version", "V", "Show the version", GOAL(GOAL_VERSION)},
    {"help", "h", "Show this help", GOAL(GOAL_HELP)},

    /* These steer NVIDIA's machine code, its tools' warnings or its use of the machine, and change no result. */
    {"machine", "m", IGNORED_VALUE, .word = "64"},
    {"m64", "m64", IGNORED},
    {"gpu-code", "code", IGNORED_VALUE},
    {"maxrregcount", "maxrregcount", IGNORED_VALUE},
    {"ptxas-options", "Xptxas", IGNORED_VALUE},
    {"nvlink-options", "Xnvlink", IGNORED_VALUE},
    {"cudafe-options", "Xcudafe", IGNORED_VALUE},
    {"fatbin-options", "Xfatbin", IGNORED_VALUE},
    {"cicc-options", "Xcicc", IGNORED_VALUE},
    {"cudadevrt", "cudadevrt", IGNORED_VALUE, .word = "none|static"},
    {"entries", "e", IGNORED_VALUE},
    {"threads", "t", IGNORED_VALUE},
    {"jobserver", "jobserver", IGNORED},
    {"split-compile", "split-compile", IGNORED_VALUE},
    {"split-compile-extended", "split-compile-extended", IGNORED_VALUE},
    {"dlink-time-opt", "dlto", IGNORED},
    {"lto", "lto", IGNORED},
    {"gen-opt-lto", "gen-opt-lto", IGNORED},
    {"Ofast-compile", "Ofc", IGNORED_VALUE},
    {"optimization-info", "opt-info", IGNORED_VALUE},
    {"extra-device-vectorization", "extra-device-vectorization", IGNORED},
    {"jump-table-density", "jtd", IGNORED_VALUE},
    {"device-stack-protector", "device-stack-protector", IGNORED_VALUE},
    {"keep-device-functions", "keep-device-functions", IGNORED},
    {"source-in-ptx", "src-in-ptx", IGNORED},
    {"resource-usage", "res-usage", IGNORED},
    {"no-compress", "no-compress", IGNORED},
    {"compress-mode", "compress-mode", IGNORED_VALUE},
    {"extensible-whole-program", "ewp", IGNORED},
    {"relocatable-ptx", "reloc-ptx", IGNORED},
    {"frandom-seed", "frandom-seed", IGNORED_VALUE},
    {"static-global-template-stub", "static-global-template-stub", IGNORED_VALUE},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", IGNORED_VALUE},
    {"no-host-device-initializer-list", "nohdinitlist", IGNORED},
    {"no-host-device-move-forward", "nohdmoveforward", IGNORED},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", IGNORED},
    {"objdir-as-tempdir", "objtemp", IGNORED},
    {"libdevice-directory", "ldir", IGNORED_VALUE},
    {"target-directory", "target-dir", IGNORED_VALUE},
    {"dont-use-profile", "noprof", IGNORED},
    {"use-local-env", "use-local-env", IGNORED},
    {"no-align-double", "no-align-double", IGNORED},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", IGNORED},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", IGNORED},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", IGNORED},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", IGNORED},
    {"display-error-number", "err-no", IGNORED},
    {"no-display-error-number", "no-err-no", IGNORED},
    {"diag-error", "diag-error", IGNORED_VALUE},
    {"diag-suppress", "diag-suppress", IGNORED_VALUE},
    {"diag-warn", "diag-warn", IGNORED_VALUE},
    {"brief-diagnostics", "brief-diag", IGNORED_VALUE},
    {"sanitize", "sanitize", IGNORED_VALUE}, /* `heddle check` needs no help from the compiler. */
    {"fdevice-syntax-only", "fdevice-syntax-only", IGNORED},

    {"cuda", "cuda", LACKING},
    {"optix-ir", "optix-ir", LACKING},
    {"ltoir", "ltoir", LACKING},
    {"clean-targets", "clean", LACKING},
    {"host-linker-script", "hls", LACKING},
    {"augment-host-linker-script", "aug-hls", LACKING},
    {"time", "time", LACKING},
    {"fdevice-time-trace", "fdevice-time-trace", LACKING},
};

static const Flag *find_flag(const char *name, size_t length)
{
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if ((!strncmp(flag->name, name, length) && !flag->name[length]) ||
            (!strncmp(flag->alias, name, length) && !flag->alias[length]))
            return flag;
    return NULL;
}

/* The flag that a word names, and the value that the same word holds, if any. */
static const Flag *read_flag(const char *word, const char **value)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    const Flag *flag = find_flag(name, length);
    *value = name[length] ? name + length + 1 : NULL;
    if (flag || name != word + 1 || !*name)
        return flag;

    bool is_one_letter = strchr("IDULlO", *name) || (strchr("tm", *name) && isdigit((unsigned char)name[1]));
    length = is_one_letter ? 1 : starts_with(name, "isystem") ? strlen("isystem") : 0;
    *value = name + length;
    return length ? find_flag(name, length) : NULL;
}

/* Splits at commas, except those that are escaped, quoted or in brackets. */
static Args split_list(Arena *arena, const char *list)
{
    Args items = {0};
    char *item = arena_alloc(arena, strlen(list) + 1, 1), *out = item;
    int depth = 0;
    bool quoted = false;
    for (const char *at = list;; at++) {
        if (!*at || (*at == ',' && depth <= 0 && !quoted)) {
            args_add(arena, &items, *item ? item : NULL);
            if (!*at)
                return items;
            item = ++out;
            continue;
        }
        at += at[0] == '\\' && at[1] == ',';
        quoted ^= *at == '"';
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        *out++ = *at;
    }
}

/* Whether a comma between these belongs to one flag, as in -Wl,-z,now or -fsanitize=address,undefined. */
static bool continues_flag(const char *flag, const char *next)
{
    return equal(flag, "-Wl") || starts_with(flag, "-Wl,") || (flag[1] == 'f' && strchr(flag, '=') && *next != '-');
}

static Args split_flags(Arena *arena, const char *list)
{
    Args items = split_list(arena, list), words = {0};
    for (uint32_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        while (i + 1 < items.count && continues_flag(item, items.items[i + 1]))
            item = arena_format(arena, "%s,%s", item, items.items[++i]);
        args_split(arena, &words, item);
    }
    return words;
}

static bool apply(Parser *parser, const Flag *flag, const char *value)
{
    if (flag->takes != TAKES_LIST && flag->takes != TAKES_FLAGS)
        return flag->action(parser, flag, value);
    Args items = (flag->takes == TAKES_LIST ? split_list : split_flags)(parser->arena, value);
    for_each (item, &items)
        if (!flag->action(parser, flag, *item))
            return false;
    return true;
}

/* An unknown flag for the linker keeps its place among the files. */
static void add_unknown(Parser *parser, const char *word)
{
    args_add(parser->arena, &parser->unknown, word);
    if (!starts_with(word, "-Wl,")) {
        args_add(parser->arena, &parser->options->host_flags, word);
        return;
    }
    Args items = split_list(parser->arena, word + strlen("-Wl,"));
    for_each (item, &items)
        add_linker_flag(parser, NULL, *item);
}

/* gcc has a bare -O and its own -Werror, which only what follows them tells from nvcc's. */
static bool is_host_compilers(Parser *parser, const Flag *flag, const char *value, const char *next)
{
    if (equal(flag->alias, "O"))
        return !value && !(next && isdigit((unsigned char)*next) && !next[1]);
    if (flag->action != make_warnings_errors)
        return false;
    const char *kinds = value ? value : next;
    return !kinds || choose(parser, flag, arena_copy(parser->arena, kinds, strcspn(kinds, ","))) < 0;
}

static bool parse_words(Parser *parser, const Args *words)
{
    args_extend(parser->arena, &parser->options->words, words);
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *next = i + 1 < words->count ? words->items[i + 1] : NULL, *value;
        if (*word == '@' && !read_options_file(parser, NULL, word + 1))
            return false;
        if (*word != '-') {
            if (*word && *word != '@')
                array_push(parser->arena, &parser->options->inputs, (Input){INPUT_BINARY, word});
            continue;
        }
        const Flag *flag = read_flag(word, &value);
        if (!flag || is_host_compilers(parser, flag, value, next)) {
            add_unknown(parser, word);
            continue;
        }
        if (value && flag->takes == TAKES_NOTHING)
            return error_set(parser->error, ERROR_INVALID, "-%s takes no value, but was given one: %s", flag->alias,
                             word);
        if (!value && flag->takes != TAKES_NOTHING) {
            if (!next)
                return error_set(parser->error, ERROR_INVALID, "%s needs a value", word);
            value = words->items[++i];
        }
        if (!apply(parser, flag, value))
            return false;
    }
    return true;
}

InputKind file_kind(const char *path, const char *language)
{
    static const struct {
        const char *extension, *language;
        InputKind kind;
    } kinds[] = {
        {".cu", "cu", INPUT_CUDA},   {".CU", "", INPUT_CUDA},      {".c", "c", INPUT_C},
        {".cpp", "c++", INPUT_CXX},  {".cc", "", INPUT_CXX},       {".cxx", "", INPUT_CXX},
        {".c++", "", INPUT_CXX},     {".C", "", INPUT_CXX},        {".ptx", "", INPUT_IMAGE},
        {".cubin", "", INPUT_IMAGE}, {".fatbin", "", INPUT_IMAGE},
    };
    const char *extension = path_extension(path);
    if (equal(extension, ".o") || equal(extension, ".a") || equal(extension, ".so") || strstr(path_base(path), ".so."))
        return INPUT_BINARY;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (language ? equal(language, kinds[i].language) : equal(extension, kinds[i].extension))
            return kinds[i].kind;
    return INPUT_BINARY;
}

bool options_parse(Arena *arena, const Args *words, Options *options, Error *error)
{
    *options = (Options){.precise_division = true, .precise_root = true, .fuse = true};
    Parser parser = {.arena = arena, .options = options, .error = error};
    if (!parse_words(&parser, words))
        return false;
    if (parser.unknown.count && !parser.forward_unknown)
        return error_set(error, ERROR_INVALID, "unknown option '%s'; one for the host compiler goes after -Xcompiler",
                         parser.unknown.items[0]);
    for_each (input, &options->inputs)
        if (input->kind != INPUT_LINKER_FLAG)
            input->kind = file_kind(input->path, options->language);
    options->verbose |= options->dry_run;
    if (!parser.arch && !options->archs.count)
        parser.arch = arena_format(arena, "sm_%d", ARCH_DEFAULT);
    return !parser.arch || add_arch(&parser, parser.arch);
}

void options_print_help(FILE *stream)
{
    const Flag *end = flags + COUNT_OF(flags);
    for (const Flag *flag = flags; flag < end; flag++) {
        if (!flag->help)
            continue;
        bool has_choices = flag->word && flag->action != pass_on && flag->action != pass_joined;
        const char *value = flag->takes == TAKES_NOTHING ? "" : has_choices ? flag->word : "VALUE";
        if (equal(flag->name, flag->alias))
            fprintf(stream, "  --%s %s\n      %s\n", flag->name, value, flag->help);
        else
            fprintf(stream, "  --%s, -%s %s\n      %s\n", flag->name, flag->alias, value, flag->help);
    }
    fputs("\nAccepted, and without effect here:", stream);
    int column = 0;
    for (const Flag *flag = flags; flag < end; flag++)
        if (flag->action == ignore)
            column = (column && column < 80 ? column : fprintf(stream, "\n ")) + fprintf(stream, " --%s", flag->name);
    fputc('\n', stream);
}
