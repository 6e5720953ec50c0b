/* cuFFT's handles and argument checks. A plan is only a description: it holds no memory and needs no work area. */
#include "libs/common/library.h"
#include "libs/cufft/callback.h"
#include "libs/cufft/spread.h"

#include <cufftXt.h>
#include <pthread.h>
#include <stdlib.h>

#define MAX_ELEMENTS 0x1p56 /* Offsets in bytes then fit 64 bits. */

typedef struct {
    bool live, made;
    Transform transform;
    CUstream stream;
    Devices devices;
    Callback load, store;
    long long properties[NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS + 1];
} Plan;

static const struct {
    cufftType type;
    cudaDataType in, out;
} types[] = {
    {CUFFT_C2C, CUDA_C_32F, CUDA_C_32F}, {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F}, {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F},
    {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F}, {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F}, {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F},
};

cufftResult refuse(cufftResult result, const char *reason)
{
    diag_log("api", "cuFFT: %s", reason);
    return result;
}

/* ---- Handles: 1 and up index a table, whose plans never move ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Plan **plans;
static int plan_count;

static Plan *find(cufftHandle handle)
{
    pthread_mutex_lock(&lock);
    Plan *plan = handle > 0 && handle <= plan_count && plans[handle - 1]->live ? plans[handle - 1] : NULL;
    pthread_mutex_unlock(&lock);
    return plan;
}

static cufftResult no_such_plan(void) { return refuse(CUFFT_INVALID_PLAN, "no such handle"); }

static bool add_slot(void)
{
    Plan **more = reallocarray(plans, plan_count + 1, sizeof *more);
    if (more)
        plans = more;
    if (!more || !(plans[plan_count] = malloc(sizeof(Plan))))
        return false;
    plan_count++;
    return true;
}

cufftResult cufftCreate(cufftHandle *handle)
{
    CUcontext context;
    if (!handle)
        return refuse(CUFFT_INVALID_VALUE, "null handle");
    if (library_context(&context) != CUDA_SUCCESS)
        return refuse(CUFFT_SETUP_FAILED, "no context");
    pthread_mutex_lock(&lock);
    int slot = 0;
    while (slot < plan_count && plans[slot]->live)
        slot++;
    bool found = slot < plan_count || add_slot();
    if (found) {
        *plans[slot] = (Plan){.live = true};
        *handle = slot + 1;
    }
    pthread_mutex_unlock(&lock);
    return found ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    Plan *plan = find(handle);
    if (!plan)
        return no_such_plan();
    callback_clear(&plan->load);
    callback_clear(&plan->store);
    pthread_mutex_lock(&lock);
    plan->live = false;
    pthread_mutex_unlock(&lock);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    Plan *plan = find(handle);
    if (!plan)
        return no_such_plan();
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

/* ---- What a caller asks for ---- */

typedef struct {
    cufftResult result;
    Transform transform;
} Request;

/* The arrays of one call, whose elements are all int or all long long. */
typedef struct {
    const void *n, *inembed, *onembed;
    size_t element;
} Sizes;

static int64_t size_at(const Sizes *sizes, const void *array, int i)
{
    return sizes->element == sizeof(int) ? ((const int *)array)[i] : ((const long long *)array)[i];
}

static cufftResult check_types(const Transform *t)
{
    cudaDataType real = element_real_type(t->in.type);
    bool narrow = element_is_half(real);
    if (!(narrow || real == CUDA_R_32F || real == CUDA_R_64F) || element_real_type(t->out.type) != real ||
        (t->in.type == real && t->out.type == real))
        return refuse(CUFFT_INVALID_TYPE, "no transform has these types");
    for (int i = 0; narrow && i < t->rank; i++) {
        if (!is_power_of_two(t->n[i]))
            return refuse(CUFFT_NOT_SUPPORTED, "sizes in half precision must be powers of two");
    }
    return CUFFT_SUCCESS;
}

static cufftResult check_layout(const Transform *t, const Layout *layout)
{
    double elements = layout->packed ? (double)t->batch : (double)layout->stride;
    for (int i = 0; i < t->rank; i++) {
        if (!layout->packed && i > 0 && layout->embed[i] <= 0)
            return refuse(CUFFT_INVALID_VALUE, "an embedding is not positive");
        elements *= (double)MAX(t->n[i], i > 0 ? layout->embed[i] : 0);
    }
    if (!layout->packed && (layout->stride <= 0 || (layout->distance < 0 && t->batch > 1)))
        return refuse(CUFFT_INVALID_VALUE, "a stride is not positive, or a distance is negative");
    if (elements + (double)layout->distance * (double)t->batch > MAX_ELEMENTS)
        return refuse(CUFFT_INVALID_SIZE, "the data would not fit any memory");
    return CUFFT_SUCCESS;
}

static cufftResult complete(Transform *t, const Sizes *sizes)
{
    if (t->rank < 1 || t->rank > MAX_RANK || !sizes->n)
        return refuse(CUFFT_INVALID_VALUE, "the rank is not 1, 2 or 3, or the sizes are null");
    if (t->batch <= 0)
        return refuse(CUFFT_INVALID_SIZE, "the batch is not positive");
    if (!sizes->inembed || !sizes->onembed) {
        t->in = (Layout){.type = t->in.type, .packed = true};
        t->out = (Layout){.type = t->out.type, .packed = true};
    }
    for (int i = 0; i < t->rank; i++) {
        t->n[i] = size_at(sizes, sizes->n, i);
        if (t->n[i] <= 0)
            return refuse(CUFFT_INVALID_SIZE, "a size is not positive");
        if (!t->in.packed && i > 0) {
            t->in.embed[i] = size_at(sizes, sizes->inembed, i);
            t->out.embed[i] = size_at(sizes, sizes->onembed, i);
        }
    }
    return check_types(t) ?: check_layout(t, &t->in) ?: check_layout(t, &t->out);
}

static Request request_of(Transform transform, Sizes sizes)
{
    cufftResult result = complete(&transform, &sizes);
    return (Request){result, transform};
}

static Request request_by_type(Transform transform, Sizes sizes, cufftType type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].type == type) {
            transform.in.type = types[i].in;
            transform.out.type = types[i].out;
            return request_of(transform, sizes);
        }
    }
    return (Request){.result = refuse(CUFFT_INVALID_TYPE, "not a cufftType")};
}

static Request request_by_elements(Transform transform, Sizes sizes, cudaDataType in, cudaDataType out,
                                   cudaDataType execution)
{
    if (element_real_type(execution) != element_real_type(in))
        return (Request){.result = refuse(CUFFT_INVALID_TYPE, "the execution type is not of the data's precision")};
    transform.in.type = in;
    transform.out.type = out;
    return request_of(transform, sizes);
}

static Request request_packed(int rank, const int *n, cufftType type, int batch)
{
    return request_by_type((Transform){.rank = rank, .batch = batch}, (Sizes){.n = n, .element = sizeof *n}, type);
}

/* The parameters of the "Many" functions, as the first two arguments of a request. */
#define MANY                                                    \
    (Transform){.rank = rank,                                   \
                .batch = batch,                                 \
                .in = {.stride = istride, .distance = idist},   \
                .out = {.stride = ostride, .distance = odist}}, \
        (Sizes)                                                 \
    {                                                           \
        n, inembed, onembed, sizeof *n                          \
    }

/* ---- Plans ---- */

static cufftResult estimate(Request request, size_t *work_size)
{
    if (request.result != CUFFT_SUCCESS)
        return request.result;
    if (!work_size)
        return refuse(CUFFT_INVALID_VALUE, "null work size");
    *work_size = 0;
    return CUFFT_SUCCESS;
}

/* A plan over several devices has a size for each. */
static cufftResult get_size(cufftHandle handle, Request request, size_t *work_size)
{
    const Plan *plan = find(handle);
    for (int i = 1; plan && work_size && i < plan->devices.count; i++)
        work_size[i] = 0;
    return plan ? estimate(request, work_size) : no_such_plan();
}

static cufftResult make_plan(cufftHandle handle, Request request, size_t *work_size)
{
    Plan *plan = find(handle);
    if (!plan)
        return no_such_plan();
    if (plan->made)
        return refuse(CUFFT_INVALID_PLAN, "the handle already has a plan");
    cufftResult result = work_size ? get_size(handle, request, work_size) : request.result;
    plan->transform = request.transform;
    plan->made = result == CUFFT_SUCCESS;
    return result;
}

static cufftResult create_plan(cufftHandle *handle, Request request)
{
    return request.result ?: cufftCreate(handle) ?: make_plan(*handle, request, NULL);
}

/* Each way to describe a transform has four functions. */
#define PLAN_FUNCTIONS(suffix, request, ...)                                                             \
    cufftResult cufftPlan##suffix(cufftHandle *plan, __VA_ARGS__) { return create_plan(plan, request); } \
    cufftResult cufftEstimate##suffix(__VA_ARGS__, size_t *size) { return estimate(request, size); }     \
    HANDLE_FUNCTIONS(suffix, request, __VA_ARGS__)
#define HANDLE_FUNCTIONS(suffix, request, ...)                                     \
    cufftResult cufftMakePlan##suffix(cufftHandle plan, __VA_ARGS__, size_t *size) \
    {                                                                              \
        return make_plan(plan, request, size);                                     \
    }                                                                              \
    cufftResult cufftGetSize##suffix(cufftHandle plan, __VA_ARGS__, size_t *size)  \
    {                                                                              \
        return get_size(plan, request, size);                                      \
    }

PLAN_FUNCTIONS(1d, request_packed(1, &nx, type, batch), int nx, cufftType type, int batch)
PLAN_FUNCTIONS(2d, request_packed(2, (int[]){nx, ny}, type, 1), int nx, int ny, cufftType type)
PLAN_FUNCTIONS(3d, request_packed(3, (int[]){nx, ny, nz}, type, 1), int nx, int ny, int nz, cufftType type)
PLAN_FUNCTIONS(Many, request_by_type(MANY, type), __HEDDLE_FFT_MANY(int))
HANDLE_FUNCTIONS(Many64, request_by_type(MANY, type), __HEDDLE_FFT_MANY(long long))

#define XT_FUNCTION(name, action)                                                                                      \
    cufftResult name(cufftHandle plan, int rank, long long *n, long long *inembed, long long istride, long long idist, \
                     cudaDataType in, long long *onembed, long long ostride, long long odist, cudaDataType out,        \
                     long long batch, size_t *size, cudaDataType execution)                                            \
    {                                                                                                                  \
        return action(plan, request_by_elements(MANY, in, out, execution), size);                                      \
    }
XT_FUNCTION(cufftXtMakePlanMany, make_plan)
XT_FUNCTION(cufftXtGetSizeMany, get_size)

/* ---- Work areas, and properties that tune NVIDIA's planner ---- */

cufftResult cufftGetSize(cufftHandle plan, size_t *size) { return get_size(plan, (Request){0}, size); }

static cufftResult check_handle(cufftHandle plan) { return find(plan) ? CUFFT_SUCCESS : no_such_plan(); }

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocate) { return (void)allocate, check_handle(plan); }
cufftResult cufftSetWorkArea(cufftHandle plan, void *area) { return (void)area, check_handle(plan); }
cufftResult cufftXtSetWorkArea(cufftHandle plan, void **areas) { return (void)areas, check_handle(plan); }

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy, size_t *size)
{
    (void)size;
    return check_handle(plan) ?: (unsigned)policy > CUFFT_WORKAREA_PERFORMANCE ? CUFFT_INVALID_VALUE : CUFFT_SUCCESS;
}

static cufftResult find_property(cufftHandle handle, cufftProperty property, long long **value)
{
    Plan *plan = find(handle);
    if (!plan)
        return no_such_plan();
    if (property < 1 || (size_t)property >= COUNT_OF(plan->properties))
        return refuse(CUFFT_NOT_SUPPORTED, "no such property");
    *value = &plan->properties[property];
    return CUFFT_SUCCESS;
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value)
{
    long long *kept;
    cufftResult result = find_property(plan, property, &kept);
    if (result == CUFFT_SUCCESS)
        *kept = value;
    return result;
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long *value)
{
    long long *kept;
    cufftResult result = value ? find_property(plan, property, &kept) : CUFFT_INVALID_VALUE;
    if (result == CUFFT_SUCCESS)
        *value = *kept;
    return result;
}

cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property)
{
    return cufftSetPlanPropertyInt64(plan, property, 0);
}

static cufftResult answer(int *value, int fact)
{
    if (!value)
        return refuse(CUFFT_INVALID_VALUE, "null result pointer");
    *value = fact;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version) { return answer(version, CUFFT_VERSION); }

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
    return (size_t)type < COUNT_OF(parts) ? answer(value, parts[type]) : CUFFT_INVALID_TYPE;
}

/* ---- Several devices ---- */

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int *list)
{
    Plan *plan = find(handle);
    if (!plan || plan->made)
        return refuse(CUFFT_INVALID_PLAN, "no such handle, or it already has a plan");
    if (!list || count < 2 || count > MAX_CUDA_DESCRIPTOR_GPUS)
        return refuse(CUFFT_INVALID_VALUE, "the list of devices is null, or has fewer than two");
    for (int i = 0; i < count; i++)
        if (cuDeviceGet(&plan->devices.list[i], list[i]) != CUDA_SUCCESS)
            return refuse(CUFFT_INVALID_DEVICE, "no such device");
    plan->devices.count = count;
    return CUFFT_SUCCESS;
}

cufftResult plan_find_spread(cufftHandle handle, const Transform **transform, const Devices **devices)
{
    const Plan *plan = find(handle);
    if (!plan || !plan->made || !plan->devices.count)
        return refuse(CUFFT_INVALID_PLAN, "no such handle, or it has no plan over several devices");
    *transform = &plan->transform;
    *devices = &plan->devices;
    return plan->transform.in.packed ? CUFFT_SUCCESS : refuse(CUFFT_NOT_SUPPORTED, "strides over several devices");
}

/* ---- Callbacks ---- */

static cufftResult find_callback(cufftHandle handle, cufftXtCallbackType type, Callback **callback)
{
    Plan *plan = find(handle);
    if (!plan)
        return no_such_plan();
    if ((unsigned)type >= CUFFT_CB_UNDEFINED)
        return refuse(CUFFT_INVALID_TYPE, "not a cufftXtCallbackType");
    *callback = type < CUFFT_CB_ST_COMPLEX ? &plan->load : &plan->store;
    return CUFFT_SUCCESS;
}

cufftResult cufftHeddleSetCallback(cufftHandle plan, void **routine, cufftXtCallbackType type, void **info,
                                   cudaFunction_t kernel)
{
    Callback *callback;
    cufftResult result = routine && *routine ? find_callback(plan, type, &callback) : CUFFT_INVALID_VALUE;
    if (result == CUFFT_SUCCESS) {
        callback_clear(callback);
        *callback = (Callback){.kernel = kernel, .routine = *routine, .info = info ? *info : NULL, .type = type};
    }
    return result;
}

cufftResult cufftXtSetJITCallback(cufftHandle plan, const char *symbol, const void *code, size_t size,
                                  cufftXtCallbackType type, void **info)
{
    Callback *callback, linked = {.info = info ? *info : NULL, .type = type};
    cufftResult result = symbol && code && size ? find_callback(plan, type, &callback) : CUFFT_INVALID_VALUE;
    if (result != CUFFT_SUCCESS)
        return result;
    if (!callback_link(&linked, symbol, code, size))
        return CUFFT_NVJITLINK_FAILURE;
    callback_clear(callback);
    *callback = linked;
    return CUFFT_SUCCESS;
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type)
{
    Callback *callback;
    return find_callback(plan, type, &callback) ?: (callback_clear(callback), CUFFT_SUCCESS);
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t size)
{
    Callback *callback;
    if (size > CALLBACK_MAX_SHARED)
        return refuse(CUFFT_ALLOC_FAILED, "a callback may have 16 KiB of shared memory");
    return find_callback(plan, type, &callback) ?: (callback->shared_size = size, CUFFT_SUCCESS);
}

/* ---- Execution ---- */

static bool has_type(const Transform *transform, cufftType type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].type == type)
            return types[i].in == transform->in.type && types[i].out == transform->out.type;
    }
    return false;
}

cufftResult plan_execute(const char *name, cufftHandle handle, const cufftType *type, void *in, void *out,
                         int direction)
{
    const Plan *plan = find(handle);
    if (!plan || !plan->made)
        return refuse(CUFFT_INVALID_PLAN, "no such handle, or it has no plan yet");
    const Transform *t = &plan->transform;
    if (type && !has_type(t, *type))
        return refuse(CUFFT_INVALID_TYPE, "the plan is for another type of transform");
    if (t->in.type == t->out.type && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
        return refuse(CUFFT_INVALID_VALUE, "the direction is neither CUFFT_FORWARD nor CUFFT_INVERSE");
    if (!in || !out || ((uintptr_t)in | (uintptr_t)out) % MAX(element_size(t->in.type), element_size(t->out.type)))
        return refuse(CUFFT_INVALID_VALUE, "an array is null, or not aligned as the complex type is");
    if (!callback_suits(&plan->load, t->in.type) || !callback_suits(&plan->store, t->out.type))
        return refuse(CUFFT_INVALID_TYPE, "a callback is not for the type of the plan's elements");
    Call call = {.name = name, .stream = plan->stream};
    CUresult result = callback_launch(&call, t, &plan->load, &plan->store, transform_array(t, &t->in, in, in == out),
                                      transform_array(t, &t->out, out, in == out), direction == CUFFT_INVERSE);
    switch (result) {
    case CUDA_SUCCESS: return CUFFT_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUFFT_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUFFT_NOT_SUPPORTED;
    default: return CUFFT_EXEC_FAILED;
    }
}

#define EXEC_FUNCTION(type, In, Out, direction, ...)                                         \
    cufftResult cufftExec##type(cufftHandle plan, In *in, Out *out, ##__VA_ARGS__)           \
    {                                                                                        \
        return plan_execute(__func__, plan, &(cufftType){CUFFT_##type}, in, out, direction); \
    }
EXEC_FUNCTION(C2C, cufftComplex, cufftComplex, direction, int direction)
EXEC_FUNCTION(R2C, cufftReal, cufftComplex, CUFFT_FORWARD)
EXEC_FUNCTION(C2R, cufftComplex, cufftReal, CUFFT_INVERSE)
EXEC_FUNCTION(Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, int direction)
EXEC_FUNCTION(D2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD)
EXEC_FUNCTION(Z2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE)

cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction)
{
    return plan_execute(__func__, plan, NULL, in, out, direction);
}
