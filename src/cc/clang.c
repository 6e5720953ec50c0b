#include "cc/clang.h"

#include "base/process.h"
#include "base/target.h"
#include "cc/depend.h"
#include "cc/dialect/dialect.h"
#include "cc/recall.h"
#include "cc/version.h"

#include <unistd.h>

/* Flags for the host compiler that change what a source means, so that the device's pass needs them too. */
static const struct {
    const char *start;
    bool may_stand_alone; /* Its value may be the next word. */
} language_flags[] = {
    {"-D", true},
    {"-U", true},
    {"-I", true},
    {"-isystem", true},
    {"-include", true},
    {"-iquote", true},
    {"-idirafter", true},
    {"--sysroot", true},
    {"-std=", false},
    {"-pthread", false},
    {"-Wno-", false},
    {"-fno-exceptions", false},
    {"-fno-rtti", false},
    {"-fsigned-char", false},
    {"-funsigned-char", false},
    {"-fshort-", false},
    {"-fms-extensions", false},
    {"-march=", false},
    {"-fwrapv", false},
};

/* How many words at `flag` the device's pass takes. */
static unsigned language_flag_length(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(language_flags); i++)
        if (starts_with(flag, language_flags[i].start))
            return language_flags[i].may_stand_alone && equal(flag, language_flags[i].start) ? 2 : 1;
    return 0;
}

/* With -ccbin mpicxx, a CUDA source expects the header folders that this wrapper would add. */
static void add_mpi_folders(Job *job, Args *flags)
{
    const char *wrapper = job->options->host_compiler;
    if (!wrapper || !starts_with(path_base(wrapper), "mpi"))
        return;
    Text shown = {0};
    Args words = {0};
    process_run(&(Process){.argv = (const char *[]){wrapper, "-show", NULL}, .output = &shown}, NULL);
    args_split(job->arena, &words, text_keep(job->arena, &shown));
    for_each (word, &words)
        args_add(job->arena, flags, starts_with(*word, "-I") ? *word : NULL);
}

void pass_choose_host_flags(Job *job, Pass *pass)
{
    const Args *flags = &job->options->host_flags;
    pass->standard = standard_flag(job);
    add_mpi_folders(job, &pass->host_flags);
    unsigned left = 0;
    for_each (flag, flags) {
        left = left > 1 ? left - 1 : language_flag_length(*flag);
        if (starts_with(*flag, "-flto")) /* The host compiler's linker could not read clang's objects. */
            continue;
        if (equal(*flag, "-w")) /* It would also silence the warning that calls for a rewrite. */
            pass->is_quiet = true;
        else if (pass->is_host || left)
            args_add(job->arena, &pass->host_flags, *flag);
        if (equal(*flag, "-fopenmp")) /* The version that gcc has. */
            args_add(job->arena, &pass->host_flags, pass->is_host ? "-fopenmp-version=45" : "-D_OPENMP=201511");
    }
}

static bool is_refused(Job *job, const char *flag, const char *messages)
{
    static const char *const refusals[] = {"unknown argument: '%s'", "unknown argument '%s'",
                                           "unsupported option '%s'"};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (strstr(messages, arena_format(job->arena, refusals[i], flag)))
            return true;
    return false;
}

bool pass_drop_foreign_flags(Job *job, Pass *pass, const char *messages)
{
    Args kept = {0}, foreign = {0}, probe = {0};
    for_each (flag, &pass->host_flags)
        args_add(job->arena, is_refused(job, *flag, messages) ? &foreign : &kept, *flag);
    if (!foreign.count || !job_start_host_compiler(job, &probe))
        return false;
    args_extend(job->arena, &probe, &foreign);
    args_add(job->arena, &probe, "-fsyntax-only", "-x", "c++", "/dev/null");
    if (!job_run(job, &probe))
        return false;
    pass->host_flags = kept;
    return true;
}

const char *standard_flag(Job *job)
{
    const char *standard = job->options->standard;
    if (standard && (equal(standard, "c++03") || equal(standard, "c++98")))
        standard = "c++11"; /* As nvcc does; the headers need it. */
    return standard ? arena_format(job->arena, "-std=%s", standard) : NULL;
}

bool raise_standard(const char **flag, const char *messages)
{
    static const char needed[] = "-std=c++17";
    if (*flag == needed || !message_matches(messages, "requires at least C++*17. Define CCCL"))
        return false;
    *flag = needed;
    return true;
}

/* Makefiles name NVIDIA's headers, and Python's packages bring copies of some, which under NVRTC only declare what that
 * has built in. Ours must win, but such a folder may also hold another library's. */
static bool holds_nvidias_headers(Job *job, const char *folder)
{
    return access(arena_format(job->arena, "%s/crt/host_config.h", folder), F_OK) == 0 ||
           access(arena_format(job->arena, "%s/cuda_fp16.hpp", folder), F_OK) == 0;
}

void add_toolkit_flags(Job *job, Args *command)
{
    const Options *options = job->options;
    args_add(job->arena, command, "-D__HEDDLE__", "-D__CUDACC_VER_MAJOR__=" COMPATIBLE_MAJOR,
             "-D__CUDACC_VER_MINOR__=" COMPATIBLE_MINOR, "-D__CUDACC_VER_BUILD__=" COMPATIBLE_BUILD,
             "-D__CUDA_API_VER_MAJOR__=" COMPATIBLE_MAJOR, "-D__CUDA_API_VER_MINOR__=" COMPATIBLE_MINOR,
             options->is_runtime_compilation ? "-D__CUDACC_RTC__" : "-D__NVCC__",
             options->per_thread_stream ? "-DCUDA_API_PER_THREAD_DEFAULT_STREAM" : NULL);
    for_each (flag, &options->source_flags) {
        bool is_nvidias = starts_with(*flag, "-I") && holds_nvidias_headers(job, *flag + 2);
        args_add(job->arena, command, is_nvidias ? "-idirafter" : NULL, is_nvidias ? *flag + 2 : *flag);
    }
    args_add(job->arena, command, "-isystem", job_toolkit_path(job, "include"), "-isystem",
             job_toolkit_path(job, "include/cccl"));
}

static void add_cuda_macros(Job *job, Args *command)
{
    const Options *options = job->options;
    Text list = {0};
    for_each (arch, &options->archs)
        if (arch == options->archs.items || arch->number != arch[-1].number)
            text_format(&list, "%s%u0", list.size ? "," : "-D__CUDA_ARCH_LIST__=", arch->number);
    args_add(job->arena, command, "-D__CUDACC__", "-U__CUDA_ARCH_LIST__", text_keep(job->arena, &list),
             options->relocatable ? "-D__CUDACC_RDC__" : NULL, options->device_debug ? "-D__CUDACC_DEBUG__" : NULL,
             options->fast_math ? "-D__USE_FAST_MATH__" : NULL);
}

static void add_side(Job *job, const Pass *pass, Args *command)
{
    args_add(job->arena, command, pass->is_host ? "--cuda-host-only" : "--cuda-device-only",
             arena_format(job->arena, "--cuda-gpu-arch=sm_%s", arch_suffix(job->arena, pass->arch)));
    /* With no SDK version, clang emits CUDA 8's launch calls; clang 19 also does for one that it does not know. */
    args_add(job->arena, command, "-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.0", "-Xclang",
             "-fcuda-allow-variadic-functions", "--no-offload-new-driver",
             job->options->relocatable ? "-fgpu-rdc" : NULL);
}

/* What the front end and the back end must agree on. */
static void add_code_flags(Job *job, const Pass *pass, Args *command)
{
    const Options *options = job->options;
    /* An installed toolkit would change the version of the PTX. */
    args_add(job->arena, command, "--cuda-path=/nonexistent", "-Wno-unknown-warning-option");
    if (pass->is_host) {
        args_add(job->arena, command, "-Wno-ignored-optimization-argument", options->shared ? "-fPIC" : NULL,
                 options->optimization ? arena_format(job->arena, "-O%s", options->optimization) : NULL);
        args_extend(job->arena, command, &pass->host_flags);
        return;
    }
    /* Plain "fast" would also fuse inside the math library, and ruin it. */
    args_add(job->arena, command, arena_format(job->arena, "--cuda-feature=%s", arch_ptx_feature()),
             options->fuse ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off");
    if (options_want_stepping(options))
        args_add(job->arena, command, "-O0", "-Xclang", "-disable-O0-optnone", "-gline-tables-only");
    else
        args_add(job->arena, command, "-O3",
                 options->line_info || options->device_debug ? "-gline-directives-only" : NULL);
}

/* A quiet pass keeps the one warning that calls for a rewrite. */
static void add_warnings(Job *job, const Pass *pass, Args *command)
{
    /* clang refuses these, or warns of them, where nvcc says nothing. */
    args_add(job->arena, command, "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
             "-Wno-missing-template-arg-list-after-template-kw", "-Wno-vla-cxx-extension", "-Wno-unknown-pragmas",
             "-Wno-non-pod-varargs", "-Wno-cuda-compat", "-Wno-pass-failed", "-Wno-implicit-const-int-float-conversion",
             "-Wno-invalid-constexpr");
    args_extend(job->arena, command, &job->options->clang_warnings);
    args_add(job->arena, command, pass->is_quiet || job->options->no_warnings ? "-Wno-everything" : NULL,
             "-Wnvcc-compat", "-Wno-error=nvcc-compat");
}

static bool start_front_end(Job *job, const Pass *pass, Args *command)
{
    if (!job_start_clang(job, command))
        return false;
    /* Mangle templates as gcc does, whose objects these are linked with. */
    args_add(job->arena, command, pass->standard ? pass->standard : "-std=gnu++17", "-fclang-abi-compat=17");
    args_add(job->arena, command, "-fno-strict-return"); /* With nvcc, a function that lacks its return still does. */
    add_side(job, pass, command);
    /* With -rdc, both sides name static variables after this. clang 19's driver would not pass it to the host's. */
    args_add(job->arena, command, "-fuse-cuid=none");
    if (pass->id)
        args_add(job->arena, command, "-Xclang", arena_format(job->arena, "-cuid=%s", pass->id));
    add_code_flags(job, pass, command);
    if (!pass->is_host) {
        /* As with nvcc, a plain char is on the device what it is on the host. */
        args_add(job->arena, command, TARGET_IS_AARCH64 ? "-funsigned-char" : NULL);
        /* nvcc lets pointers of any types alias, and lanes pass unset values to a shuffle that reads another's. */
        args_add(job->arena, command, "-fno-strict-aliasing", "-Xclang", "-no-enable-noundef-analysis");
        args_extend(job->arena, command, &pass->host_flags);
        args_add(job->arena, command, job->options->flush_to_zero ? "-fgpu-flush-denormals-to-zero" : NULL);
    }
    add_warnings(job, pass, command);
    return true;
}

static void add_preprocessor_flags(Job *job, const Pass *pass, Args *command)
{
    add_cuda_macros(job, command);
    args_extend(job->arena, command, pass->id ? &job->options->header_flags : &(Args){0});
    if (pass->prelude)
        args_add(job->arena, command, "-Xclang", "-include-pch", "-Xclang", pass->prelude);
    else
        args_add(job->arena, command, "-include", "cuda_runtime.h");
    args_add(job->arena, command, "-isystem", job_toolkit_path(job, "include/heddle/clang"));
    add_toolkit_flags(job, command);
}

static bool run_and_list(Job *job, Pass *pass, Args *command, const char *output)
{
    const char *rule = job_path(job, pass->stem, ".d");
    depend_request(job, command, rule, pass->id && pass->is_host && job->options->dependencies.without_system);
    args_add(job->arena, command, "-x", "cuda", pass->source, "-o", output);
    return job_run(job, command) && depend_collect(job, rule, &pass->dependencies);
}

static bool run_on_source(Job *job, Pass *pass, Args *command, const char *output)
{
    add_preprocessor_flags(job, pass, command);
    return run_and_list(job, pass, command, output);
}

bool clang_precompile(Job *job, Pass *pass, const char *output)
{
    const Options *options = job->options;
    /* A kept or shown command should work by itself, and the user's -include must come after ours. */
    if (options->verbose || options->keep || args_contain(&options->source_flags, "-include") ||
        args_contain(&pass->host_flags, "-include"))
        return false;
    Pass empty = *pass;
    empty.source = "/dev/null", empty.id = NULL, empty.is_quiet = true, empty.dependencies = (Args){0};
    Args command = {0}, files = {0};
    if (!start_front_end(job, &empty, &command))
        return false;
    add_preprocessor_flags(job, &empty, &command);
    CacheKey key = recall_key(job, &command, options->source_flags.count || pass->host_flags.count);
    if (!(pass->prelude = recall_find(job, key, &files))) {
        struct timespec began = recall_now();
        args_add(job->arena, &command, "-c", "-emit-llvm", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp");
        if (!cache_usage(&(CacheUsage){0}, NULL) || !run_and_list(job, &empty, &command, output))
            return false;
        files = empty.dependencies;
        recall_keep(key, output, &files, began);
        pass->prelude = output;
    }
    args_add(job->arena, &pass->dependencies, pass->source);
    if (!pass->is_host || !options->dependencies.without_system)
        args_merge(job->arena, &pass->dependencies, &files);
    return true;
}

bool clang_preprocess(Job *job, Pass *pass, const char *output)
{
    Args command = {0};
    if (!start_front_end(job, pass, &command))
        return false;
    /* Only with these extensions does -E expand the macros in "#pragma unroll TILE". */
    args_add(job->arena, &command, "-E", pass->rewritten ? "-fms-extensions" : NULL);
    return run_on_source(job, pass, &command, output);
}

static bool start_translation(Job *job, const Pass *pass, Args *command)
{
    if (!start_front_end(job, pass, command))
        return false;
    args_add(job->arena, command, "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    if (pass->is_host)
        args_add(job->arena, command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null");
    const char *library = !pass->is_host                                ? "nvvm/libdevice/libdevice.10.bc"
                          : args_contain(&pass->host_flags, "-fopenmp") ? "libexec/openmp.bc"
                                                                        : NULL;
    if (library)
        args_add(job->arena, command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", job_toolkit_path(job, library));
    return true;
}

bool clang_translate(Job *job, Pass *pass, const char *bitcode)
{
    Args command = {0};
    return start_translation(job, pass, &command) && run_on_source(job, pass, &command, bitcode);
}

bool clang_translate_rewritten(Job *job, Pass *pass, const char *bitcode)
{
    /* Its macros are expanded and its headers included: neither may happen again. */
    Pass bare = *pass;
    bare.host_flags = (Args){0};
    for (uint32_t i = 0; i < pass->host_flags.count; i++) {
        const char *flag = pass->host_flags.items[i];
        if (starts_with(flag, "-D") || equal(flag, "-include"))
            i += language_flag_length(flag) - 1;
        else
            args_add(job->arena, &bare.host_flags, flag);
    }
    Args command = {0};
    if (!start_translation(job, &bare, &command))
        return false;
    for_each (flag, &job->options->source_flags)
        args_add(job->arena, &command, starts_with(*flag, "-ftemplate") ? *flag : NULL);
    /* These warnings spare code that comes from a macro, which can no longer be told. */
    args_add(job->arena, &command, "-Wno-gnu-line-marker", "-Wno-parentheses-equality", "-Wno-unused-value",
             "-Wno-tautological-compare", "-Wno-constant-logical-operand", "-Wno-self-assign",
             "-Wno-non-c-typedef-for-linkage");
    args_add(job->arena, &command, "-undef", "-fno-color-diagnostics", "-ferror-limit=200", "-Xclang",
             "-main-file-name", "-Xclang", path_base(pass->source), "-x", "cuda", pass->rewritten, "-o", bitcode);
    return job_run(job, &command);
}

bool clang_generate(Job *job, const Pass *pass, const char *bitcode, const char *output)
{
    const Options *options = job->options;
    Args command = {0};
    if (!job_start_clang(job, &command))
        return false;
    add_code_flags(job, pass, &command);
    args_add(job->arena, &command, "-Wno-pass-failed", pass->is_host ? "-c" : "-S");
    if (!pass->is_host) {
        args_add(job->arena, &command, "--target=nvptx64-nvidia-cuda",
                 arena_format(job->arena, "-march=sm_%s", arch_suffix(job->arena, pass->arch)));
        /* Unroll about as far as nvcc does. ptxas unrolls further, but only a loop that ends in a conditional branch
         * back, and LLVM's placement of blocks turns many into a conditional exit and a jump. */
        args_add(job->arena, &command, "-mllvm", "-unroll-partial-threshold=300", "-mllvm", "-disable-block-placement");
        /* nvcc leaves each side of a branch its own stores. One store for both would scatter. */
        args_add(job->arena, &command, "-mllvm", "-simplifycfg-sink-common=false");
        /* That pass would move a vector's load to the line that uses its elements. */
        args_add(job->arena, &command, "-mllvm", "-disable-vector-combine");
        if (!options->precise_division)
            args_add(job->arena, &command, "-mllvm",
                     options->fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1");
        if (!options->precise_root)
            args_add(job->arena, &command, "-mllvm", "-nvptx-prec-sqrtf32=0");
    }
    args_add(job->arena, &command, "-x", "ir", bitcode, "-o", output);
    return job_run(job, &command);
}
