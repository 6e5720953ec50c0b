/* cuLink*: PTX in, and out a fat binary that holds the linked PTX. */
#include "driver/context.h"
#include "driver/jit.h"
#include "ptx/fatbin.h"
#include "ptx/link.h"

struct CUlinkState_st {
    Object object;
    JitLog log;
    Arena arena;
    ARRAY(PtxLinkInput) inputs;
    Text image;
};

static void destroy_linker(void *handle)
{
    CUlinkState linker = handle;
    arena_free(&linker->arena);
    text_free(&linker->image);
    object_free(linker);
}

CUresult cpu_cuLinkCreate_v2(unsigned count, CUjit_option *options, void **values, CUlinkState *linker)
{
    Context *context;
    JitLog log = {0};
    TRY(context_current(&context));
    TRY(jit_read_options(&log, count, options, values));
    TRY(ANSWER(linker, object_new(OBJECT_LINKER, sizeof **linker, context)));
    TRY(require_memory(*linker != NULL));
    (*linker)->log = log;
    object_adopt(*linker, destroy_linker);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLinkDestroy(CUlinkState linker)
{
    TRY(object_check(linker, OBJECT_LINKER));
    destroy_linker(linker);
    return CUDA_SUCCESS;
}

static CUresult add_image(CUlinkState linker, const JitLog *log, PtxLinkInput input)
{
    PtxModule *ptx;
    TRY(jit_parse(log, input.text, input.size, &ptx));
    input.text = arena_copy(&linker->arena, ptx->text, ptx->text_size);
    input.size = ptx->text_size;
    input.name = input.name ? arena_format(&linker->arena, "%s", input.name) : NULL;
    ptx_free(ptx);
    return require_memory(input.text && array_push(&linker->arena, &linker->inputs, input));
}

static CUresult add_embedded(CUlinkState linker, const JitLog *log, PtxLinkInput input)
{
    for (const char *end = input.text + input.size; fatbin_search(&input.text, end, &input.size);
         input.text += input.size)
        TRY(add_image(linker, log, input));
    return CUDA_SUCCESS;
}

CUresult cpu_cuLinkAddData_v2(CUlinkState linker, CUjitInputType type, void *data, size_t size, const char *name,
                              unsigned count, CUjit_option *options, void **values)
{
    TRY(object_check(linker, OBJECT_LINKER));
    TRY(require(data && type < CU_JIT_NUM_INPUT_TYPES, "no data, or an unknown type of it"));
    JitLog log = linker->log;
    TRY(jit_read_options(&log, count, options, values));
    if (type == CU_JIT_INPUT_NVVM)
        return lack("linking NVVM IR");
    PtxLinkInput input = {name, data, size, type == CU_JIT_INPUT_LIBRARY};
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY)
        return add_embedded(linker, &log, input);
    input.size = size ? size : IMAGE_SIZE_UNKNOWN;
    return add_image(linker, &log, input);
}

CUresult cpu_cuLinkAddFile_v2(CUlinkState linker, CUjitInputType type, const char *path, unsigned count,
                              CUjit_option *options, void **values)
{
    Text contents = {0};
    TRY(object_check(linker, OBJECT_LINKER));
    TRY(jit_read_file(path, &contents));
    CUresult result =
        cpu_cuLinkAddData_v2(linker, type, (void *)text_string(&contents), contents.size, path, count, options, values);
    text_free(&contents);
    return result;
}

CUresult cpu_cuLinkComplete(CUlinkState linker, void **image, size_t *size)
{
    TRY(object_check(linker, OBJECT_LINKER));
    TRY(require_pointer(image));
    Text linked = {0};
    Error error;
    text_free(&linker->image);
    bool is_linked = ptx_link(linker->inputs.items, linker->inputs.count, LINK_COMPLETE, &linked, &error) &&
                     fatbin_write(&(const char *){text_string(&linked)}, 1, &linker->image, &error);
    text_free(&linked);
    if (!is_linked)
        return jit_fail(&linker->log, error.kind == ERROR_MEMORY ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN,
                        error.message);
    OFFER(size, linker->image.size);
    return ANSWER(image, linker->image.bytes);
}
