/* The queries about convolution's algorithms. On the CPU they are all one, which is deterministic and needs no
 * workspace. The few that cuDNN names but has never had are refused here too. */
#include "libs/cudnn/convolution.h"

#include <time.h>

enum { NONE = -1 };

static const struct {
    int count, recommended, lacking;
} algorithms[ROLE_COUNT] = {
    [ROLE_Y] = {CUDNN_CONVOLUTION_FWD_ALGO_COUNT, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
                CUDNN_CONVOLUTION_FWD_ALGO_DIRECT},
    [ROLE_X] = {CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT, CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, NONE},
    [ROLE_W] = {CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
                CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD},
};

void algorithm_check(Request *r, Role sought, int algorithm)
{
    require(r, algorithm >= 0 && algorithm < algorithms[sought].count, "there is no such algorithm");
    supported(r, algorithm != algorithms[sought].lacking, "cuDNN does not implement this algorithm");
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Times the second of two runs, as the first generates code. */
static float time_on(Request *r, const Convolution *convolution, const Operands *operands, Role sought)
{
    ConvolutionJob job = convolution_job(r, convolution, operands, sought, &ZERO_FACTOR, &ZERO_FACTOR);
    job.alpha = 1;
    r->call.waits = true;
    request_run(r, cpu_convolve, &job, sizeof job);
    double start = milliseconds();
    request_run(r, cpu_convolve, &job, sizeof job);
    return (float)(milliseconds() - start);
}

static float time_on_zeros(Request *r, const Convolution *convolution, Operands operands, Role sought)
{
    Correlation shapes = convolution_check(r, convolution, &operands, sought);
    CUdeviceptr memory[ROLE_COUNT] = {0};
    for (Role role = 0; role < ROLE_COUNT && r->status == CUDNN_STATUS_SUCCESS; role++) {
        size_t size = tensor_extent(shapes.tensors[role]);
        if (succeeded(r, cuMemAlloc(&memory[role], size)))
            succeeded(r, cuMemsetD8Async(memory[role], 0, size, r->call.stream));
        operands.data[role] = (void *)memory[role];
    }
    float time = time_on(r, convolution, &operands, sought);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (memory[role])
            cuMemFree(memory[role]);
    return time;
}

typedef enum { GUESS, TIME_ON_ZEROS, TIME_ON_DATA } Method;

typedef struct {
    int count, order[CUDNN_CONVOLUTION_FWD_ALGO_COUNT];
    float time; /* -1 if it was not measured. */
} Ranking;

static Ranking rank(Request *r, const Convolution *convolution, Operands operands, Role sought, Method method,
                    int wanted)
{
    Ranking ranking = {.count = 1, .order = {algorithms[sought].recommended}, .time = -1};
    require(r, wanted > 0, "no algorithm is asked for");
    convolution_check(r, convolution, &operands, sought);
    if (method != GUESS)
        ranking.time = method == TIME_ON_DATA ? time_on(r, convolution, &operands, sought)
                                              : time_on_zeros(r, convolution, operands, sought);
    for (int algorithm = 0; algorithm < algorithms[sought].count; algorithm++)
        if (algorithm != algorithms[sought].recommended && algorithm != algorithms[sought].lacking)
            ranking.order[ranking.count++] = algorithm;
    if (algorithms[sought].lacking != NONE)
        ranking.order[ranking.count++] = algorithms[sought].lacking;
    ranking.count = MIN(ranking.count, wanted);
    return ranking;
}

/* The five queries about one pass. `shapes` and `tensors` are the parameters without data and with it, which name the
 * descriptors x, w and y, and the data x_data, w_data and y_data. */
#define DEFINE_QUERIES(Pass, Short, sought, shapes, tensors)                                                           \
    static cudnnStatus_t rank_##Short(Request r, const Convolution *convolution, Operands operands, Method method,     \
                                      int wanted, int *count, cudnnConvolution##Short##AlgoPerf_t *results)            \
    {                                                                                                                  \
        require(&r, count && results, "there is no room for the results");                                             \
        Ranking ranking = rank(&r, convolution, operands, sought, method, wanted);                                     \
        if (r.status != CUDNN_STATUS_SUCCESS)                                                                          \
            return r.status;                                                                                           \
        *count = ranking.count;                                                                                        \
        for (int i = 0; i < ranking.count; i++) {                                                                      \
            bool exists = ranking.order[i] != algorithms[sought].lacking;                                              \
            results[i] = (cudnnConvolution##Short##AlgoPerf_t){.algo = ranking.order[i],                               \
                                                               .status = exists ? CUDNN_STATUS_SUCCESS                 \
                                                                                : CUDNN_STATUS_NOT_SUPPORTED,          \
                                                               .time = exists ? ranking.time : -1,                     \
                                                               .determinism = CUDNN_DETERMINISTIC,                     \
                                                               .mathType = convolution->math};                         \
        }                                                                                                              \
        return r.status;                                                                                               \
    }                                                                                                                  \
    cudnnStatus_t cudnnGetConvolution##Pass##AlgorithmMaxCount(cudnnHandle_t handle, int *count)                       \
    {                                                                                                                  \
        Request r = request_on(__func__, handle);                                                                      \
        if (GIVEN(&r, count))                                                                                          \
            *count = algorithms[sought].count;                                                                         \
        return r.status;                                                                                               \
    }                                                                                                                  \
    cudnnStatus_t cudnnGetConvolution##Pass##Algorithm_v7(cudnnHandle_t handle, LIST shapes, RESULTS(Short))           \
    {                                                                                                                  \
        return rank_##Short(request_on(__func__, handle), convolution, SHAPES, GUESS, wanted, count, results);         \
    }                                                                                                                  \
    cudnnStatus_t cudnnFindConvolution##Pass##Algorithm(cudnnHandle_t handle, LIST shapes, RESULTS(Short))             \
    {                                                                                                                  \
        return rank_##Short(request_on(__func__, handle), convolution, SHAPES, TIME_ON_ZEROS, wanted, count, results); \
    }                                                                                                                  \
    cudnnStatus_t cudnnFindConvolution##Pass##AlgorithmEx(cudnnHandle_t handle, LIST tensors, RESULTS(Short),          \
                                                          UNUSED_WORKSPACE)                                            \
    {                                                                                                                  \
        return rank_##Short(request_on(__func__, handle), convolution, operands_of(x, x_data, w, w_data, y, y_data),   \
                            TIME_ON_DATA, wanted, count, results);                                                     \
    }                                                                                                                  \
    cudnnStatus_t cudnnGetConvolution##Pass##WorkspaceSize(cudnnHandle_t handle, LIST shapes,                          \
                                                           cudnnConvolution##Short##Algo_t algorithm, size_t *size)    \
    {                                                                                                                  \
        Request r = request_on(__func__, handle);                                                                      \
        Operands operands = SHAPES;                                                                                    \
        convolution_check(&r, convolution, &operands, sought);                                                         \
        algorithm_check(&r, sought, algorithm);                                                                        \
        return request_answer(&r, size, 0);                                                                            \
    }
#define LIST(...) __VA_ARGS__
#define RESULTS(Short) int wanted, int *count, cudnnConvolution##Short##AlgoPerf_t *results
#define SHAPES operands_of(x, NULL, w, NULL, y, NULL)
#define X cudnnTensorDescriptor_t x
#define W cudnnFilterDescriptor_t w
#define Y cudnnTensorDescriptor_t y
#define HOW cudnnConvolutionDescriptor_t convolution

DEFINE_QUERIES(Forward, Fwd, ROLE_Y, (X, W, HOW, Y),
               (X, const void *x_data, W, const void *w_data, HOW, Y, void *y_data))
DEFINE_QUERIES(BackwardData, BwdData, ROLE_X, (W, Y, HOW, X),
               (W, const void *w_data, Y, const void *y_data, HOW, X, void *x_data))
DEFINE_QUERIES(BackwardFilter, BwdFilter, ROLE_W, (X, Y, HOW, W),
               (X, const void *x_data, Y, const void *y_data, HOW, W, void *w_data))
