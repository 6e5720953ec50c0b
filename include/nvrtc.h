/* NVRTC: compiles CUDA C++ that a program holds as a string. It runs clang, which must be installed. */
#ifndef __NVRTC_H__
#define __NVRTC_H__
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define __HEDDLE_NVRTC_RESULTS(X)                        \
    X(NVRTC_SUCCESS)                                     \
    X(NVRTC_ERROR_OUT_OF_MEMORY)                         \
    X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE)              \
    X(NVRTC_ERROR_INVALID_INPUT)                         \
    X(NVRTC_ERROR_INVALID_PROGRAM)                       \
    X(NVRTC_ERROR_INVALID_OPTION)                        \
    X(NVRTC_ERROR_COMPILATION)                           \
    X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)             \
    X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
    X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)   \
    X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)             \
    X(NVRTC_ERROR_INTERNAL_ERROR)                        \
    X(NVRTC_ERROR_TIME_FILE_WRITE_FAILED)                \
    X(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED)               \
    X(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED)             \
    X(NVRTC_ERROR_PCH_CREATE)                            \
    X(NVRTC_ERROR_CANCELLED)                             \
    X(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED)

#define __HEDDLE_ENUMERATOR(name) name,
typedef enum { __HEDDLE_NVRTC_RESULTS(__HEDDLE_ENUMERATOR) } nvrtcResult;
#undef __HEDDLE_ENUMERATOR

typedef struct _nvrtcProgram *nvrtcProgram;

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *archs);

/* The strings are copied. `name` may be NULL. */
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options);

/* Before compiling, name a kernel or take a variable's address; afterwards, get its name in the module. */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

/* Compilation is cancelled if the callback, which gets `payload` and NULL, returns 1. */
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *), void *payload);

/* The size of a text counts its NUL. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx);

/* Each is a fat binary that holds the PTX. There is a cubin only for -arch=sm_NN, and LTO IR only with -dlto. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *ir);

/* There is never any OptiX IR, and no header is ever precompiled. */
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *ir);
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPCHHeapSize(size_t *size);
nvrtcResult nvrtcSetPCHHeapSize(size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}

#if defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* A type's name as it is written in a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result)
{
    char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    if (!name)
        return NVRTC_ERROR_INTERNAL_ERROR;
    *result = name;
    free(name);
    return NVRTC_SUCCESS;
}

template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) { return nvrtcGetTypeName(typeid(T), result); }
#endif
#endif

#endif
