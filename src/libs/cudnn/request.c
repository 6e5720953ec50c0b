#include "libs/cudnn/request.h"

#include "base/diag.h"

#include <stdio.h>

static _Thread_local char last_error[256];

static bool refuse(Request *r, cudnnStatus_t status, const char *reason)
{
    if (r->status != CUDNN_STATUS_SUCCESS)
        return false;
    r->status = status;
    snprintf(last_error, sizeof last_error, "%s: %s", r->call.name, reason);
    diag_log("api", "%s", last_error);
    return false;
}

void cudnnGetLastErrorString(char *message, size_t max_size)
{
    if (message)
        snprintf(message, max_size, "%s", last_error);
    last_error[0] = '\0';
}

bool require(Request *r, bool condition, const char *otherwise)
{
    return condition ? r->status == CUDNN_STATUS_SUCCESS : refuse(r, CUDNN_STATUS_BAD_PARAM, otherwise);
}

bool supported(Request *r, bool condition, const char *otherwise)
{
    return condition ? r->status == CUDNN_STATUS_SUCCESS : refuse(r, CUDNN_STATUS_NOT_SUPPORTED, otherwise);
}

bool succeeded(Request *r, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return r->status == CUDNN_STATUS_SUCCESS;
    const char *reason = "the driver failed";
    cuGetErrorString(result, &reason);
    if (result == CUDA_ERROR_NOT_SUPPORTED)
        return refuse(r, CUDNN_STATUS_NOT_SUPPORTED, reason);
    return refuse(r, result == CUDA_ERROR_OUT_OF_MEMORY ? CUDNN_STATUS_ALLOC_FAILED : CUDNN_STATUS_EXECUTION_FAILED,
                  reason);
}

Request request_on(const char *name, cudnnHandle_t handle)
{
    Request r = request(name);
    if (GIVEN(&r, handle))
        r.call.stream = handle->stream;
    return r;
}

void *request_memory(Request *r, size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        refuse(r, CUDNN_STATUS_ALLOC_FAILED, "there is no memory");
    return memory;
}

Tensor request_shape(Request *r, const TensorDescriptor *descriptor)
{
    if (!require(r, descriptor, "a descriptor is null") ||
        !require(r, descriptor->tensor.rank > 0, "a descriptor has not been set"))
        return (Tensor){0};
    return descriptor->tensor;
}

static Tensor bind_data(Request *r, const TensorDescriptor *descriptor, const void *data)
{
    Tensor tensor = request_shape(r, descriptor);
    require(r, data, "a tensor's data is null");
    tensor.data = (char *)data;
    return tensor;
}

/* Leaves out the gaps along the outermost axis, where other tensors lie if several were joined by their strides. */
static HeddleRange range_of(Tensor tensor)
{
    if (!tensor.rank)
        return span(NULL, 0);
    size_t image = tensor_extent(tensor_slice(tensor, AXIS_IMAGE, 0, 1));
    size_t pitch = tensor.stride[AXIS_IMAGE] * element_size(tensor.type);
    if (pitch <= image)
        return span(tensor.data, tensor_extent(tensor));
    return (HeddleRange){.start = tensor.data, .size = image, .rows = tensor.size[AXIS_IMAGE], .pitch = pitch};
}

Tensor request_input(Request *r, const TensorDescriptor *descriptor, const void *data)
{
    Tensor tensor = bind_data(r, descriptor, data);
    call_reads(&r->call, range_of(tensor));
    return tensor;
}

Tensor request_optional(Request *r, const TensorDescriptor *descriptor, void *data, bool reads)
{
    Tensor tensor = data ? bind_data(r, descriptor, data) : (Tensor){0};
    (reads ? call_updates : call_writes)(&r->call, range_of(tensor));
    return tensor;
}

double request_factor(Request *r, const void *factor, Tensor tensor)
{
    if (!require(r, factor, "a scaling factor is null"))
        return 0;
    return tensor.type == CUDA_R_64F ? *(const double *)factor : *(const float *)factor;
}

Output request_output(Request *r, const TensorDescriptor *descriptor, void *data, const void *alpha, const void *beta)
{
    Output output = {.tensor = bind_data(r, descriptor, data)};
    output.alpha = request_factor(r, alpha, output.tensor);
    output.beta = request_factor(r, beta, output.tensor);
    request_optional(r, descriptor, data, output.beta != 0);
    return output;
}

bool require_alike(Request *r, Tensor a, Tensor b)
{
    require(r, tensor_same_shape(a, b), "two tensors that must have one shape do not");
    return require(r, a.type == b.type, "two tensors that must have one type do not");
}

cudnnStatus_t request_run(Request *r, void (*run)(const void *job), const void *job, size_t size)
{
    if (r->status == CUDNN_STATUS_SUCCESS)
        succeeded(r, call_run(&r->call, run, job, size));
    return r->status;
}

cudnnStatus_t request_answer(Request *r, size_t *size, size_t value)
{
    if (GIVEN(r, size))
        *size = value;
    return r->status;
}
