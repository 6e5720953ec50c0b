/* An entry point's way from its arguments to a job. A request keeps the first thing that is wrong, and every later step
 * is harmless, so an entry point reads straight through and tests nothing:
 *
 *     Request r = request_on(__func__, handle);
 *     CopyJob job = {.x = request_input(&r, x_desc, x), .result = request_output(&r, y_desc, y, alpha, beta)};
 *     require(&r, tensor_same_shape(job.x, job.result.tensor), "the shapes differ");
 *     return request_run(&r, cpu_copy, &job, sizeof job); */
#pragma once
#include "libs/cudnn/jobs.h"

#include <stdlib.h>

struct cudnnContext {
    cudaStream_t stream;
};

/* Its tensor has no data, and rank 0 until it is set. */
typedef struct cudnnTensorStruct {
    Tensor tensor;
    cudnnDataType_t type;
} TensorDescriptor;

struct cudnnFilterStruct {
    TensorDescriptor array;
    cudnnTensorFormat_t format;
};

typedef struct {
    Call call;
    cudnnStatus_t status;
} Request;

static inline Request request(const char *name) { return (Request){.call.name = name}; }
Request request_on(const char *name, cudnnHandle_t handle);

/* These fail the request unless the condition holds, and return whether it is still good. */
bool require(Request *r, bool condition, const char *otherwise);   /* CUDNN_STATUS_BAD_PARAM */
bool supported(Request *r, bool condition, const char *otherwise); /* CUDNN_STATUS_NOT_SUPPORTED */
bool succeeded(Request *r, CUresult result);

#define GIVEN(r, pointer) require(r, (pointer) != NULL, #pointer " is null")
#define WITHIN(r, value, last) require(r, (unsigned)(value) <= (last), #value " is none of its type's values")

/* A copy of a descriptor, or zeros. */
#define DESCRIBED(r, descriptor) (GIVEN(r, descriptor) ? *(descriptor) : (__typeof__(*(descriptor))){0})

/* Gives a result that the caller need not ask for. */
#define TELL(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

/* Defines cudnnCreateKINDDescriptor, whose result has these initialisers, and cudnnDestroyKINDDescriptor. */
#define DEFINE_DESCRIPTOR(Kind, ...)                                                          \
    cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t *descriptor)        \
    {                                                                                         \
        Request r = request(__func__);                                                        \
        if (GIVEN(&r, descriptor) && (*descriptor = request_memory(&r, sizeof **descriptor))) \
            **descriptor = (__typeof__(**descriptor)){__VA_ARGS__};                           \
        return r.status;                                                                      \
    }                                                                                         \
    cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t descriptor)        \
    {                                                                                         \
        free(descriptor);                                                                     \
        return CUDNN_STATUS_SUCCESS;                                                          \
    }

/* Zeros, to give to `free`. */
void *request_memory(Request *r, size_t size);

Tensor request_shape(Request *r, const TensorDescriptor *descriptor);
Tensor request_input(Request *r, const TensorDescriptor *descriptor, const void *data);
Output request_output(Request *r, const TensorDescriptor *descriptor, void *data, const void *alpha, const void *beta);

/* An output that is simply written, or updated; it has no data if `data` is NULL. */
Tensor request_optional(Request *r, const TensorDescriptor *descriptor, void *data, bool reads);

/* A scaling factor in host memory, which is a double for a tensor of doubles, and otherwise a float. */
double request_factor(Request *r, const void *factor, Tensor tensor);

/* Requires the same shape and type. */
bool require_alike(Request *r, Tensor a, Tensor b);

cudnnStatus_t request_run(Request *r, void (*run)(const void *job), const void *job, size_t size);

/* Answers a query for a size. */
cudnnStatus_t request_answer(Request *r, size_t *size, size_t value);

/* Parameters that the CPU device has no use for. A job has its own temporaries, so no call asks for a workspace. */
#define UNUSED __attribute__((unused))
#define UNUSED_WORKSPACE UNUSED void *workspace, UNUSED size_t workspace_size
#define UNUSED_RESERVE UNUSED void *reserve, UNUSED size_t reserve_size
