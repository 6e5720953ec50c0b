/* heddle-kernelc: compiles one kernel and ends, so it frees nothing that LLVM gives it. */
#include "kernelc/kernelc.h"

#include "abi/compile.h"
#include "base/file.h"
#include "check/instrument/instrument.h"
#include "lower/lower.h"
#include "widen/ir.h"

#include <errno.h>
#include <getopt.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_SIZE = 512 << 20, /* Walks of a large kernel's graph go deep, whatever `ulimit -s` says. */
    /* The CPU time that the vector form may take: several times that of the slowest real kernels. */
    LEAST_SECONDS = 15,
    PTX_BYTES_A_SECOND = 8 << 10,
};

typedef struct {
    const char *kernel, *output, *cpu;
    BlockShape shape; /* Zeros for the thread form alone. */
    Instrument instrument;
    Text ptx;
    const char *excuse; /* Why there is no vector form, if one was asked for. */
} Request;

static bool on_trial; /* This process tries the vector form, and its parent has the thread form in reserve. */

static _Noreturn void end_with(const Error *error)
{
    if (error && on_trial) {
        diag_log("jit", "%s", error->message);
    } else if (!error) {
        puts(KERNELC_DONE);
    } else {
        fputs(error->kind == ERROR_INVALID || error->kind == ERROR_VERSION ? KERNELC_INVALID " "
              : error->kind == ERROR_UNSUPPORTED                           ? KERNELC_UNSUPPORTED " "
                                                                           : KERNELC_FAILED " ",
              stdout);
        for (const char *at = error->message; *at; at++)
            putchar(*at == '\n' ? ' ' : *at);
        putchar('\n');
    }
    fflush(stdout);
    _exit(error != NULL);
}

static void on_llvm_error(const char *reason)
{
    Error error;
    error_set(&error, ERROR_SYSTEM, "LLVM: %s", reason);
    end_with(&error);
}

static bool read_shape(const char *text, uint32_t ntid[3])
{
    uint64_t threads = 1;
    for (int i = 0; i < 3; i++) {
        char *end;
        unsigned long extent = strtoul(text, &end, 10);
        ntid[i] = (uint32_t)MIN(extent, MAX_BLOCK_THREADS + 1);
        threads *= ntid[i];
        if (*end != (i < 2 ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return threads && threads <= MAX_BLOCK_THREADS;
}

static bool read_instrument(const char *name, Instrument *instrument)
{
    for (*instrument = 0; *instrument < INSTRUMENT_COUNT; ++*instrument)
        if (!strcmp(name, instrument_name(*instrument)))
            return true;
    return false;
}

static bool read_arguments(int argc, char **argv, Request *request, Error *error)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"block", required_argument, NULL, 'b'},
                                            {"huge", no_argument, NULL, 'h'},
                                            {"cpu", required_argument, NULL, 'c'},
                                            {"instrument", required_argument, NULL, 'i'},
                                            {0}};
    bool valid = true;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (option == 'o')
            request->output = optarg;
        else if (option == 'h')
            request->shape.huge = true;
        else if (option == 'c')
            request->cpu = optarg;
        else if (option == 'i')
            valid &= read_instrument(optarg, &request->instrument);
        else
            valid &= option == 'b' && read_shape(optarg, request->shape.ntid);
    request->kernel = argv[optind];
    return (valid && request->output && optind == argc - 1) ||
           error_set(error, ERROR_SYSTEM,
                     "usage: heddle-kernelc KERNEL --output FILE [--block X,Y,Z [--huge]] [--cpu NAME] [--instrument "
                     "NAME] < PTX");
}

static bool verify(LLVMModuleRef module, const char *stage, Error *error)
{
    char *message = NULL;
    return !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
           error_set(error, ERROR_SYSTEM, "Heddle has a fault: the IR is not valid after %s: %s", stage, message);
}

/* What follows lowering, for each Instrument. */
typedef struct {
    void (*instrument)(Unit *u);
    WidenFunction *widen;
    bool (*wants_haste)(LLVMModuleRef module);
} Variant;

static const Variant variants[INSTRUMENT_COUNT] = {
    [INSTRUMENT_NONE] = {.widen = widen_kernel},
    [INSTRUMENT_CHECK] = {instrument_for_check, widen_kernel, instrument_is_large},
    [INSTRUMENT_PROF] = {.widen = widen_kernel},
    [INSTRUMENT_STEPPING] = {.widen = widen_for_stepping},
};

static bool transform(const Request *request, LLVMModuleRef module, Target *target, KernelInfo *info,
                      char note[WIDEN_NOTE_SIZE], Error *error)
{
    static Unit unit;
    static jmp_buf out_of_memory;
    unit_init(&unit, module, target);
    unit.arena.on_full = &out_of_memory;
    if (setjmp(out_of_memory))
        return error_set(error, ERROR_MEMORY, "out of memory");

    const Variant *variant = &variants[request->instrument];
    if (variant->instrument) {
        variant->instrument(&unit);
        if (!verify(module, "instrumenting", error))
            return false;
    }
    variant->widen(&unit, request->shape.ntid[0] ? &request->shape : NULL, info, note);
    if (variant->wants_haste && variant->wants_haste(module))
        target_hasten(target);
    return verify(module, "widening", error);
}

static bool compile(const Request *request, Error *error)
{
    const PtxModule *ptx = ptx_parse_excerpt(text_string(&request->ptx), request->ptx.size, error);
    Target target;
    if (!ptx || !target_create(request->cpu, &target, error))
        return false;

    LLVMModuleRef module = target_new_module(&target, request->kernel);
    KernelNeeds needs = {0};
    if (!lower_kernel(ptx, request->kernel, module, (LowerOptions){target.avx512, request->instrument}, &needs,
                      error) ||
        !verify(module, "lowering", error))
        return false;

    char note[WIDEN_NOTE_SIZE];
    KernelInfo info = {.note = note,
                       .local_size = needs.local_size,
                       .uses_stack = needs.uses_stack,
                       .flushes_subnormals = needs.flushes_subnormals,
                       .shared_size = needs.shared_size};
    if (!transform(request, module, &target, &info, note, error))
        return false;
    if (request->excuse) {
        snprintf(note, sizeof note, "thread form: %s", request->excuse);
        diag_say("kernel %s runs in the slower %s", request->kernel, note);
    }
    object_add_info(module, request->kernel, &info);
    return object_write(module, &target, request->output, error);
}

static void *run(void *request)
{
    Error error;
    end_with(compile(request, &error) ? NULL : &error);
}

/* LLVM's vector back ends are less trodden than its scalar ones: they may crash, or never end. So a child tries the
 * vector form, for a limited time. This returns in the child; and, if that fails, again with the request changed to the
 * thread form. */
static void try_vector_form(Request *request)
{
    pid_t child = fork();
    if (child <= 0) {
        rlim_t seconds = LEAST_SECONDS + request->ptx.size / PTX_BYTES_A_SECOND;
        on_trial = !child;
        if (on_trial) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}); /* It fails where the limit is lower already. */
            setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        }
        return;
    }
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && !status)
        _exit(0);
    bool stopped = WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXCPU);
    request->excuse = stopped ? "the vector form took too long to compile" : "the vector form failed to compile";
    request->shape = (BlockShape){0};
}

int main(int argc, char **argv)
{
    Request request = {0};
    Error error;
    if (!read_arguments(argc, argv, &request, &error) ||
        !(file_read_all(STDIN_FILENO, &request.ptx) || error_set(&error, ERROR_SYSTEM, "cannot read the PTX: %m")))
        end_with(&error);
    if (request.shape.ntid[0])
        try_vector_form(&request);
    LLVMInstallFatalErrorHandler(on_llvm_error);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, run, &request))
        run(&request);
    pthread_join(thread, NULL);
}
