#include "driver/jit.h"

#include "base/file.h"
#include "cpu/model.h"
#include "driver/device.h"
#include "ptx/fatbin.h"

#include <stdio.h>

/* Sizes are unsigned ints in the place of a pointer, whose other bits may be anything. */
static size_t size_in(const void *value) { return (unsigned)(uintptr_t)value; }

CUresult jit_read_options(JitLog *log, unsigned count, const CUjit_option *options, void **values)
{
    TRY(require(!count || (options && values), "the options are null"));
    char *info = NULL;
    size_t info_room = 0;
    for (unsigned i = 0; i < count; i++) {
        TRY(require(options[i] < CU_JIT_NUM_OPTIONS, "unknown option"));
        switch (options[i]) {
        case CU_JIT_ERROR_LOG_BUFFER: log->errors = values[i]; break;
        case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
            log->room = size_in(values[i]);
            log->errors_size = &values[i];
            break;
        case CU_JIT_INFO_LOG_BUFFER: info = values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: info_room = size_in(values[i]); break;
        case CU_JIT_WALL_TIME: values[i] = NULL; break; /* Nothing is compiled until a launch. */
        case CU_JIT_GLOBAL_SYMBOL_COUNT:
            if (size_in(values[i]))
                return lack("binding a module's symbols to host addresses");
            break;
        default: break;
        }
    }
    if (info && info_room)
        *info = '\0';
    if (log->errors && log->room)
        *log->errors = '\0';
    return CUDA_SUCCESS;
}

CUresult jit_fail(const JitLog *log, CUresult result, const char *message)
{
    if (log->errors && log->room) {
        snprintf(log->errors, log->room, "%s", message);
        *log->errors_size = to_pointer(strlen(log->errors));
    } else {
        diag_say("%s", message);
    }
    return refuse(result, "%s", message);
}

/* A program may hold many images without PTX, and one message says all there is to say. */
static CUresult refuse_image(const JitLog *log, const Error *error)
{
    static atomic_bool said;
    if (!atomic_exchange(&said, true))
        diag_say("%s", error->message);
    return log->errors && log->room ? jit_fail(log, CUDA_ERROR_NO_BINARY_FOR_GPU, error->message)
                                    : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

/* The CPU runs PTX of any target, but a GPU model only what its part would. */
static CUresult check_target(const JitLog *log, PtxModule **ptx)
{
    const GpuModel *model = model_in_force();
    if (!model || (*ptx)->target <= model->target)
        return CUDA_SUCCESS;
    Error error;
    error_set(&error, ERROR_UNSUPPORTED, "this code is for sm_%u, which the %s cannot run; build it with -arch=sm_%u",
              (*ptx)->target, model->title, model->target);
    ptx_free(*ptx);
    *ptx = NULL;
    return refuse_image(log, &error);
}

static CUresult parse_text(const JitLog *log, const char *text, size_t size, PtxModule **ptx)
{
    Error error;
    if ((*ptx = ptx_parse(text, size, &error)))
        return check_target(log, ptx);
    switch (error.kind) {
    case ERROR_MEMORY: return CUDA_ERROR_OUT_OF_MEMORY;
    case ERROR_NOT_FOUND: return jit_fail(log, CUDA_ERROR_INVALID_IMAGE, error.message);
    case ERROR_VERSION: return jit_fail(log, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, error.message);
    default: return jit_fail(log, CUDA_ERROR_INVALID_PTX, error.message);
    }
}

CUresult jit_parse(const JitLog *log, const void *image, size_t size, PtxModule **ptx)
{
    TRY(require_pointer(image));
    Text text = {0};
    Error error;
    CUresult result;
    if (image_read_ptx(image, size, device_target(), &text, &error))
        result = parse_text(log, text_string(&text), text.size, ptx);
    else if (error.kind == ERROR_UNSUPPORTED)
        result = refuse_image(log, &error);
    else
        result = jit_fail(log, error.kind == ERROR_MEMORY ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_INVALID_IMAGE,
                          error.message);
    text_free(&text);
    return result;
}

CUresult jit_read_file(const char *path, Text *contents)
{
    Error error;
    TRY(require_pointer(path));
    if (file_read(path, contents, &error))
        return CUDA_SUCCESS;
    text_free(contents);
    return refuse(CUDA_ERROR_FILE_NOT_FOUND, "%s", error.message);
}
