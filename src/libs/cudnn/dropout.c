/* The entry points of dropout. The reserve space carries the mask to the backward pass. */
#include "libs/cudnn/request.h"

typedef struct cudnnDropoutStruct {
    float probability;
    DropoutState *state;
    unsigned long long seed;
} Dropout;

DEFINE_DESCRIPTOR(Dropout, .state = NULL)

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t *size)
{
    Request r = request_on(__func__, handle);
    return request_answer(&r, size, sizeof(DropoutState));
}

/* Whole words, as programs keep the reserve in an array of the tensor's type. */
static size_t reserve_size(Tensor x) { return round_up(tensor_count(x), sizeof(double)); }

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t x, size_t *size)
{
    Request r = request(__func__);
    return request_answer(&r, size, reserve_size(request_shape(&r, x)));
}

static bool set(Request *r, Dropout *dropout, Dropout value, size_t state_size)
{
    require(r, value.probability >= 0 && value.probability <= 1, "the probability is not between 0 and 1");
    require(r, !value.state || state_size >= sizeof *value.state, "there is too little room for the states");
    if (!GIVEN(r, dropout))
        return false;
    value.state = value.state ?: dropout->state; /* So a program can change the probability alone. */
    *dropout = value;
    return true;
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float probability,
                                        void *states, size_t size, unsigned long long seed)
{
    Request r = request_on(__func__, handle);
    if (!set(&r, dropout, (Dropout){probability, states, seed}, size) || !states)
        return r.status;
    call_writes(&r.call, span(states, sizeof(DropoutState)));
    return request_run(&r, cpu_seed_dropout, &(SeedJob){states, seed}, sizeof(SeedJob));
}

cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float probability,
                                            void *states, size_t size, unsigned long long seed)
{
    Request r = request_on(__func__, handle);
    set(&r, dropout, (Dropout){probability, states, seed}, size);
    return r.status;
}

cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float *probability,
                                        void **states, unsigned long long *seed)
{
    Request r = request_on(__func__, handle);
    if (GIVEN(&r, dropout)) {
        TELL(probability, dropout->probability);
        TELL(states, dropout->state);
        TELL(seed, dropout->seed);
    }
    return r.status;
}

static DropoutJob masking(Request *r, cudnnDropoutDescriptor_t dropout, Tensor x, Tensor result, void *reserve,
                          size_t size)
{
    DropoutJob job = {.result = result, .x = x, .probability = DESCRIBED(r, dropout).probability};
    GIVEN(r, result.data);
    require_alike(r, x, result);
    require(r, reserve && size >= reserve_size(x), "the reserve space is too small");
    job.mask = tensor_packed(x, false);
    job.mask.type = CUDA_R_8U;
    job.mask.data = reserve;
    return job;
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t y_desc,
                                  void *y, void *reserve, size_t size)
{
    Request r = request_on(__func__, handle);
    DropoutJob job =
        masking(&r, dropout, request_input(&r, x_desc, x), request_optional(&r, y_desc, y, false), reserve, size);
    job.state = DESCRIBED(&r, dropout).state;
    require(&r, job.state || job.probability == 0, "the descriptor has no states");
    call_updates(&r.call, span(job.state, sizeof *job.state));
    call_writes(&r.call, span(reserve, tensor_count(job.mask)));
    return request_run(&r, cpu_drop_out, &job, sizeof job);
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dy_desc, const void *dy, cudnnTensorDescriptor_t dx_desc,
                                   void *dx, void *reserve, size_t size)
{
    Request r = request_on(__func__, handle);
    DropoutJob job =
        masking(&r, dropout, request_input(&r, dy_desc, dy), request_optional(&r, dx_desc, dx, false), reserve, size);
    call_reads(&r.call, span(reserve, tensor_count(job.mask)));
    return request_run(&r, cpu_drop_out, &job, sizeof job);
}
