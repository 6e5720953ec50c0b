/* Arrays that are spread over several devices. A transform gathers the parts on the current device, runs there, and
 * spreads the result, so every call waits for all of the plan's devices.
 *
 * A batch is divided by transforms. A single transform is divided along its first dimension, and once it is shuffled,
 * along its second. One that has no second is never out of its natural order. */
#include "libs/cufft/spread.h"

#include "libs/common/library.h"

#include <stdlib.h>

/* An array as `rows` runs of `length` units, of which each device has some from every run. */
typedef struct {
    size_t rows, length, unit;
} Division;

typedef struct {
    cudaLibXtDesc public;
    cudaXtDesc parts;
    CUcontext contexts[MAX_CUDA_DESCRIPTOR_GPUS];
} Spread;

static bool is_in_place(int format) { return format != CUFFT_XT_FORMAT_INPUT && format != CUFFT_XT_FORMAT_OUTPUT; }

static Division divide(const Transform *t, int format)
{
    bool is_complex = t->in.type == t->out.type;
    cudaDataType type = format == CUFFT_XT_FORMAT_OUTPUT ? t->out.type : t->in.type;
    size_t n[MAX_RANK] = {1, 1, 1}, element = element_size(type);
    for (int i = 0; i < t->rank; i++)
        n[i] = (size_t)t->n[i];
    if (!is_complex && (is_in_place(format) || element_is_complex(type))) {
        n[t->rank - 1] = n[t->rank - 1] / 2 + 1;
        element = MAX(element_size(t->in.type), element_size(t->out.type));
    }
    if (t->batch > 1)
        return (Division){1, (size_t)t->batch, n[0] * n[1] * n[2] * element};
    if (format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && t->rank > 1)
        return (Division){n[0], n[1], n[2] * element};
    return (Division){1, n[0], n[1] * n[2] * element};
}

static size_t whole_size(Division d) { return d.rows * d.length * d.unit; }

/* The bytes of a run that a device has. The first devices take what is left over. */
static size_t width_on(Division d, int device, int devices)
{
    return (d.length / (size_t)devices + ((size_t)device < d.length % (size_t)devices)) * d.unit;
}

static CUresult wait_for(const Spread *array)
{
    CUresult result = cuCtxSynchronize();
    for (int i = 0; i < array->parts.nGPUs; i++)
        result = result ?: cuCtxSynchronize_v2(array->contexts[i]);
    return result;
}

static CUresult copy_parts(const Transform *t, const Spread *array, CUdeviceptr whole, bool gathers)
{
    Division d = divide(t, array->public.subFormat);
    CUresult result = wait_for(array);
    for (int i = 0; i < array->parts.nGPUs && result == CUDA_SUCCESS; i++) {
        size_t width = width_on(d, i, array->parts.nGPUs), pitches[] = {width, d.length * d.unit};
        CUdeviceptr starts[] = {(uintptr_t)array->parts.data[i], whole};
        if (width * d.rows > array->parts.size[i])
            return CUDA_ERROR_INVALID_VALUE;
        result = cuMemcpy2DUnaligned(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                                      .srcDevice = starts[!gathers],
                                                      .srcPitch = pitches[!gathers],
                                                      .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                                      .dstDevice = starts[gathers],
                                                      .dstPitch = pitches[gathers],
                                                      .WidthInBytes = width,
                                                      .Height = d.rows});
        whole += width;
    }
    return result ?: cuCtxSynchronize();
}

static CUresult gather(const Transform *t, const cudaLibXtDesc *array, CUdeviceptr whole)
{
    return copy_parts(t, (const Spread *)array, whole, true);
}

static CUresult scatter(const Transform *t, const cudaLibXtDesc *array, CUdeviceptr whole)
{
    return copy_parts(t, (const Spread *)array, whole, false);
}

static cufftResult from_cuda(CUresult result)
{
    return result == CUDA_SUCCESS ? CUFFT_SUCCESS
           : result == CUDA_ERROR_OUT_OF_MEMORY
               ? CUFFT_ALLOC_FAILED
               : refuse(CUFFT_EXEC_FAILED, "an array does not suit the plan, or a device failed");
}

static CUresult allocate_part(Spread *array, int index, size_t size)
{
    CUdeviceptr address = 0;
    CUcontext *context = &array->contexts[index];
    CUresult result = cuDevicePrimaryCtxRetain(context, array->parts.GPUs[index]) ?: cuCtxPushCurrent(*context);
    if (result != CUDA_SUCCESS)
        return result;
    result = cuMemAlloc(&address, MAX(size, 1));
    array->parts.data[index] = (void *)(uintptr_t)address;
    array->parts.size[index] = size;
    cuCtxPopCurrent(context);
    return result;
}

cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **made, cufftXtSubFormat format)
{
    const Transform *t;
    const Devices *devices;
    cufftResult found = plan_find_spread(plan, &t, &devices);
    if (found != CUFFT_SUCCESS || !made)
        return found ?: refuse(CUFFT_INVALID_VALUE, "null result pointer");
    if ((unsigned)format > CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED)
        return refuse(CUFFT_NOT_SUPPORTED, "that format of array");
    Spread *array = calloc(1, sizeof *array);
    if (!array)
        return CUFFT_ALLOC_FAILED;
    array->public = (cudaLibXtDesc){CUDA_XT_DESCRIPTOR_VERSION, &array->parts, LIB_FORMAT_CUFFT, format, NULL};
    array->parts.version = CUDA_XT_DESCRIPTOR_VERSION;
    Division natural = divide(t, is_in_place(format) ? CUFFT_XT_FORMAT_INPLACE : format);
    Division shuffled = is_in_place(format) ? divide(t, CUFFT_XT_FORMAT_INPLACE_SHUFFLED) : natural;
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < devices->count && result == CUDA_SUCCESS; i++) {
        array->parts.GPUs[array->parts.nGPUs++] = devices->list[i];
        result = allocate_part(array, i,
                               MAX(natural.rows * width_on(natural, i, devices->count),
                                   shuffled.rows * width_on(shuffled, i, devices->count)));
    }
    if (result == CUDA_SUCCESS)
        *made = &array->public;
    else
        cufftXtFree(&array->public);
    return from_cuda(result);
}

cufftResult cufftXtFree(cudaLibXtDesc *array)
{
    for (int i = 0; array && i < array->descriptor->nGPUs; i++)
        cuMemFree((uintptr_t)array->descriptor->data[i]);
    free(array);
    return CUFFT_SUCCESS;
}

static CUresult allocate_whole(const Transform *t, const cudaLibXtDesc *array, CUdeviceptr *whole)
{
    CUcontext context;
    return library_context(&context) ?: cuMemAlloc(whole, whole_size(divide(t, array->subFormat)));
}

/* The host's array is in natural order, and so is the result of a copy between devices. */
cufftResult cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType type)
{
    const Transform *t;
    const Devices *devices;
    cufftResult found = plan_find_spread(plan, &t, &devices);
    if (found != CUFFT_SUCCESS || !to || !from || (unsigned)type > CUFFT_COPY_DEVICE_TO_DEVICE)
        return found ?: refuse(CUFFT_INVALID_VALUE, "an array is null, or the type of copy unknown");
    if (type != CUFFT_COPY_DEVICE_TO_DEVICE)
        return from_cuda(type == CUFFT_COPY_HOST_TO_DEVICE ? scatter(t, to, (uintptr_t)from)
                                                           : gather(t, from, (uintptr_t)to));
    cudaLibXtDesc *target = to;
    CUdeviceptr whole = 0;
    CUresult result = allocate_whole(t, from, &whole) ?: gather(t, from, whole);
    if (result == CUDA_SUCCESS && is_in_place(target->subFormat))
        target->subFormat = CUFFT_XT_FORMAT_INPLACE;
    result = result ?: scatter(t, target, whole);
    cuMemFree(whole);
    return from_cuda(result);
}

/* A single transform turns natural order into shuffled, and back. */
static int format_after(const Transform *t, const cudaLibXtDesc *input, const cudaLibXtDesc *output)
{
    if (t->batch > 1 || !is_in_place(output->subFormat))
        return output->subFormat;
    bool is_shuffled = is_in_place(input->subFormat) && input->subFormat != CUFFT_XT_FORMAT_INPLACE;
    return is_shuffled ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
}

static cufftResult execute(const char *name, cufftHandle plan, const cufftType *type, cudaLibXtDesc *input,
                           cudaLibXtDesc *output, int direction)
{
    const Transform *t;
    const Devices *devices;
    cufftResult result = plan_find_spread(plan, &t, &devices);
    if (result != CUFFT_SUCCESS || !input || !output)
        return result ?: refuse(CUFFT_INVALID_VALUE, "an array is null");
    bool in_place = is_in_place(input->subFormat);
    if (t->in.type != t->out.type &&
        (in_place ? !is_in_place(output->subFormat)
                  : input->subFormat != CUFFT_XT_FORMAT_INPUT || output->subFormat != CUFFT_XT_FORMAT_OUTPUT))
        return refuse(CUFFT_INVALID_VALUE, "the formats of the arrays do not suit a real transform");
    CUdeviceptr in = 0, out = 0;
    result = from_cuda(allocate_whole(t, input, &in) ?: gather(t, input, in) ?: in_place ? CUDA_SUCCESS : allocate_whole(t, output, &out));
    if (result == CUFFT_SUCCESS)
        result = plan_execute(name, plan, type, (void *)(uintptr_t)in, (void *)(uintptr_t)(out ?: in), direction);
    if (result == CUFFT_SUCCESS) {
        output->subFormat = format_after(t, input, output);
        result = from_cuda(scatter(t, output, out ?: in));
    }
    cuMemFree(in);
    cuMemFree(out);
    return result;
}

#define EXEC_FUNCTION(type, direction, ...)                                                                         \
    cufftResult cufftXtExecDescriptor##type(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out, ##__VA_ARGS__) \
    {                                                                                                               \
        return execute(__func__, plan, &(cufftType){CUFFT_##type}, in, out, direction);                             \
    }
EXEC_FUNCTION(C2C, direction, int direction)
EXEC_FUNCTION(R2C, CUFFT_FORWARD)
EXEC_FUNCTION(C2R, CUFFT_INVERSE)
EXEC_FUNCTION(Z2Z, direction, int direction)
EXEC_FUNCTION(D2Z, CUFFT_FORWARD)
EXEC_FUNCTION(Z2D, CUFFT_INVERSE)

cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out, int direction)
{
    return execute(__func__, plan, NULL, in, out, direction);
}
