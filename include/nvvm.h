/* libnvvm: compiles NVVM IR, as text or bitcode, to PTX. LLVM does the work, in a process of its own. */
#ifndef NVVM_H
#define NVVM_H
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define __HEDDLE_NVVM_RESULTS(X)           \
    X(NVVM_SUCCESS)                        \
    X(NVVM_ERROR_OUT_OF_MEMORY)            \
    X(NVVM_ERROR_PROGRAM_CREATION_FAILURE) \
    X(NVVM_ERROR_IR_VERSION_MISMATCH)      \
    X(NVVM_ERROR_INVALID_INPUT)            \
    X(NVVM_ERROR_INVALID_PROGRAM)          \
    X(NVVM_ERROR_INVALID_IR)               \
    X(NVVM_ERROR_INVALID_OPTION)           \
    X(NVVM_ERROR_NO_MODULE_IN_PROGRAM)     \
    X(NVVM_ERROR_COMPILATION)              \
    X(NVVM_ERROR_CANCELLED)

#define __HEDDLE_ENUMERATOR(name) name,
typedef enum { __HEDDLE_NVVM_RESULTS(__HEDDLE_ENUMERATOR) } nvvmResult;
#undef __HEDDLE_ENUMERATOR

typedef struct _nvvmProgram *nvvmProgram;

const char *nvvmGetErrorString(nvvmResult result);
nvvmResult nvvmVersion(int *major, int *minor);

/* What a module names in !nvvmir.version. */
nvvmResult nvvmIRVersion(int *major, int *minor, int *debug_major, int *debug_minor);

nvvmResult nvvmCreateProgram(nvvmProgram *program);
nvvmResult nvvmDestroyProgram(nvvmProgram *program);

/* The bytes are copied. `name` is for messages, and may be NULL. Of a lazy module, such as libdevice, only what the
 * others need is compiled. */
nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *bytes, size_t size, const char *name);
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *bytes, size_t size, const char *name);

nvvmResult nvvmVerifyProgram(nvvmProgram program, int option_count, const char **options);
nvvmResult nvvmCompileProgram(nvvmProgram program, int option_count, const char **options);

/* The size of a text counts its NUL. The result is PTX, or with -gen-lto a fat binary that holds it. */
nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t *size);
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char *result);
nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t *size);
nvvmResult nvvmGetProgramLog(nvvmProgram program, char *log);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
