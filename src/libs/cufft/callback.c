#include "libs/cufft/callback.h"

#include "libs/common/library.h"

#include <stdio.h>
#include <string.h>

enum { THREADS = 128, MAX_GRID_Y = 65535, MAX_SYMBOL = 400 };

EMBED(callback_kernels, "kernels.fatbin");

/* In the order of cufftXtCallbackType, which has the loads and then the stores. */
static const struct {
    cudaDataType type;
    const char *mangled, *parameter;
} elements[] = {
    {CUDA_C_32F, "6float2", ".align 8 .b8 x[8]"},
    {CUDA_C_64F, "7double2", ".align 16 .b8 x[16]"},
    {CUDA_R_32F, "f", ".b32 x"},
    {CUDA_R_64F, "d", ".b64 x"},
};

static size_t element_of_callback(const Callback *callback) { return callback->type % COUNT_OF(elements); }
static bool is_store(const Callback *callback) { return callback->type >= CUFFT_CB_ST_COMPLEX; }

bool callback_suits(const Callback *callback, cudaDataType element)
{
    return !callback->kernel || elements[element_of_callback(callback)].type == element;
}

void callback_clear(Callback *callback)
{
    if (callback->module) {
        cuCtxSynchronize();
        cuModuleUnload(callback->module);
    }
    *callback = (Callback){0};
}

/* ---- Linking ---- */

/* PTX whose variable heddle_routine holds the address of the function `name`. */
static void write_reference(char *ptx, size_t size, const Callback *callback, const char *name)
{
    char element[40];
    snprintf(element, sizeof element, is_store(callback) ? ".param %s," : "(.param %s)",
             elements[element_of_callback(callback)].parameter);
    snprintf(ptx, size,
             ".version 7.0\n.target sm_60\n.address_size 64\n"
             ".extern .func %s %s(.param .b64 data, .param .b64 offset, %s .param .b64 info, .param .b64 shared);\n"
             ".visible .global .u64 heddle_routine = %s;\n",
             is_store(callback) ? "" : element, name, is_store(callback) ? element : "", name);
}

static CUresult link_with(Callback *callback, const char *name, const void *code, size_t size)
{
    static const uint32_t fatbin_magic = 0xba55ed50;
    bool is_fatbin = size >= sizeof fatbin_magic && !memcmp(code, &fatbin_magic, sizeof fatbin_magic);
    const uint64_t *header = (const uint64_t *)callback_kernels; /* Its second word is the size of the rest. */
    char ptx[8 * MAX_SYMBOL];
    write_reference(ptx, sizeof ptx, callback, name);
    CUlinkState link;
    void *image;
    CUresult result = cuLinkCreate(0, NULL, NULL, &link);
    if (result != CUDA_SUCCESS)
        return result;
    result = cuLinkAddData(link, is_fatbin ? CU_JIT_INPUT_FATBINARY : CU_JIT_INPUT_PTX, (void *)code, size, "callback", 0, NULL, NULL)
                 ?: cuLinkAddData(link, CU_JIT_INPUT_FATBINARY, (void *)header, 2 * sizeof *header + header[1], "kernels", 0, NULL, NULL)
                 ?: cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx, strlen(ptx) + 1, "reference", 0, NULL, NULL)
                 ?: cuLinkComplete(link, &image, &size) ?: cuModuleLoadData(&callback->module, image);
    cuLinkDestroy(link);
    return result;
}

static CUresult find_in_module(Callback *callback)
{
    char name[100];
    CUdeviceptr variable;
    snprintf(name, sizeof name, "_ZN8__heddle12fft_callbackI%sLb%dEEEv17__heddle_fft_side",
             elements[element_of_callback(callback)].mangled, is_store(callback));
    return cuModuleGetFunction(&callback->kernel, callback->module, name)
               ?: cuModuleGetGlobal(&variable, NULL, callback->module, "heddle_routine")
               ?: cuMemcpyDtoH(&callback->routine, variable, sizeof callback->routine);
}

bool callback_link(Callback *callback, const char *symbol, const void *code, size_t size)
{
    /* The name as C++ has it, for an offset of type unsigned long long or size_t; and as it is, for C's linkage. */
    char names[3][MAX_SYMBOL];
    const char *element = is_store(callback) ? elements[element_of_callback(callback)].mangled : "";
    for (int i = 0; i < 2; i++)
        snprintf(names[i], MAX_SYMBOL, "_Z%zu%sPv%c%sS_S_", strlen(symbol), symbol, "ym"[i], element);
    snprintf(names[2], MAX_SYMBOL, "%s", symbol);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (link_with(callback, names[i], code, size) == CUDA_SUCCESS && find_in_module(callback) == CUDA_SUCCESS)
            return true;
    }
    callback_clear(callback);
    diag_say("cufftXtSetJITCallback: found no PTX for a function %s of the callback's type in the global namespace",
             symbol);
    return false;
}

/* ---- Running ---- */

static CUresult run_callback(const Callback *callback, int rank, const Array *array, void *buffer, CUstream stream)
{
    if (!callback->kernel)
        return CUDA_SUCCESS;
    __heddle_fft_side side = {
        .routine = callback->routine, .info = callback->info, .data = array->start, .buffer = buffer};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        int place = (axis + MAX_RANK - rank) % MAX_AXES; /* The kernel wants the axes of one element first. */
        side.count[place] = array->count[axis];
        side.stride[place] = array->stride[axis];
    }
    unsigned rows = MIN(side.count[0] * side.count[1] * side.count[2], MAX_GRID_Y);
    return cuLaunchKernel(callback->kernel, divide_up(side.count[3], THREADS), rows, 1, THREADS, 1, 1,
                          callback->shared_size, stream, (void *[]){&side}, NULL);
}

static CUresult add_buffer(const Callback *callback, Array *array, CUstream stream)
{
    CUdeviceptr buffer;
    if (!callback->kernel)
        return CUDA_SUCCESS;
    CUresult result = cuMemAllocAsync(&buffer, array_size(array), stream);
    if (result == CUDA_SUCCESS)
        array->start = (char *)buffer;
    return result;
}

CUresult callback_launch(Call *call, const Transform *transform, const Callback *load, const Callback *store, Array in,
                         Array out, bool inverse)
{
    Array from = in, to = out;
    CUresult result = add_buffer(load, &from, call->stream) ?: add_buffer(store, &to, call->stream)
                          ?: run_callback(load, transform->rank, &in, from.start, call->stream)
                          ?: transform_launch(call, transform, from, to, inverse)
                          ?: run_callback(store, transform->rank, &out, to.start, call->stream);
    if (from.start != in.start)
        cuMemFreeAsync((CUdeviceptr)from.start, call->stream);
    if (to.start != out.start)
        cuMemFreeAsync((CUdeviceptr)to.start, call->stream);
    return result;
}
