/* NVRTC's entry points. */
#include "cc/arch.h"
#include "cc/nvrtc/program.h"
#include "cc/version.h"

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define NAME(result) #result,
    static const char *const names[] = {__HEDDLE_NVRTC_RESULTS(NAME)};
    return (size_t)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = atoi(COMPATIBLE_MAJOR);
    *minor = atoi(COMPATIBLE_MINOR);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    size_t known;
    arch_current(&known);
    if (count)
        *count = (int)known;
    return count ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcGetSupportedArchs(int *archs)
{
    size_t count;
    const int *numbers = arch_current(&count);
    if (archs)
        memcpy(archs, numbers, count * sizeof *archs);
    return archs ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static const char *keep(Program *program, const char *text) { return arena_copy(&program->arena, text, strlen(text)); }

static bool keep_source(Program *program, const char *name, const char *text, Source *source)
{
    *source = (Source){keep(program, name), keep(program, text)};
    return source->name && source->text;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *result, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names)
{
    if (!result)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || header_count < 0 || (header_count && (!headers || !header_names)))
        return NVRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < header_count; i++)
        if (!headers[i] || !header_names[i])
            return NVRTC_ERROR_INVALID_INPUT;

    Program *program = calloc(1, sizeof *program);
    bool ok = program && keep_source(program, name && *name ? name : "default_program", source, &program->main);
    for (int i = 0; ok && i < header_count; i++) {
        Source header;
        ok = keep_source(program, header_names[i], headers[i], &header) &&
             array_push(&program->arena, &program->headers, header);
    }
    if (!ok)
        nvrtcDestroyProgram(&program);
    *result = program;
    return ok ? NVRTC_SUCCESS : NVRTC_ERROR_OUT_OF_MEMORY;
}

static void free_products(Program *program)
{
    for (Product product = 0; product < PRODUCTS; product++)
        text_free(&program->products[product]);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    free_products(*program);
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (option_count < 0 || (option_count && !options))
        return NVRTC_ERROR_INVALID_INPUT;
    free_products(program);
    for_each (name, &program->names)
        name->lowered = NULL;
    if (program->flow_callback && program->flow_callback(program->flow_payload, NULL) == 1)
        return NVRTC_ERROR_CANCELLED;
    nvrtcResult result = program_compile(program, option_count, options);
    program->was_compiled = result == NVRTC_SUCCESS;
    return result;
}

static const NameExpression *find_name(const Program *program, const char *expression)
{
    for_each (name, &program->names)
        if (equal(name->expression, expression))
            return name;
    return NULL;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program || !expression)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    if (program->was_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    if (find_name(program, expression))
        return NVRTC_SUCCESS;
    NameExpression name = {.expression = keep(program, expression)};
    return name.expression && array_push(&program->arena, &program->names, name) ? NVRTC_SUCCESS
                                                                                 : NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **lowered)
{
    if (!program || !expression || !lowered)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    if (!program->was_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const NameExpression *name = find_name(program, expression);
    if (!name || !name->lowered)
        return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *lowered = name->lowered;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *), void *payload)
{
    if (!program || !callback)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    program->flow_callback = callback;
    program->flow_payload = payload;
    return NVRTC_SUCCESS;
}

/* Gives a product's size or its bytes, whichever there is a place for. */
static nvrtcResult get(const Program *program, Product product, size_t *size, char *bytes)
{
    if (!program || (!size && !bytes))
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    const Text *text = &program->products[product];
    size_t length = text->size + (product == PRODUCT_LOG || product == PRODUCT_PTX);
    if (size)
        *size = length;
    if (bytes)
        memcpy(bytes, text_string(text), length);
    return NVRTC_SUCCESS;
}

#define GETTERS(Name, product)                                                                                         \
    nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *size) { return get(program, product, size, NULL); } \
    nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *bytes) { return get(program, product, NULL, bytes); }

GETTERS(ProgramLog, PRODUCT_LOG)
GETTERS(PTX, PRODUCT_PTX)
GETTERS(CUBIN, PRODUCT_CUBIN)
GETTERS(LTOIR, PRODUCT_LTO_IR)
GETTERS(OptiXIR, PRODUCT_OPTIX_IR)

static _Atomic size_t header_heap_size = 256 << 20; /* A limit that nothing comes near. */

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program)
{
    return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size)
{
    if (!program || !size)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    *size = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHHeapSize(size_t *size)
{
    if (size)
        *size = header_heap_size;
    return size ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size)
{
    header_heap_size = round_up(size, 4096);
    return NVRTC_SUCCESS;
}
