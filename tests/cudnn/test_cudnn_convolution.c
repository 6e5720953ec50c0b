/* Convolutions of random shapes against their definition. */
#include "cudnn/arrays.h"

typedef struct {
    cudnnDataType_t type;
    int rank, groups, padding[3], stride[3], dilation[3];
    bool flips;
    Array x, w, y;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t how;
} Problem;

typedef enum { FORWARD, DATA, FILTER } Pass;

/* A large one is shared among the workers, by images or by channels. The images of a large depthwise one are more
 * than a worker takes at once. */
static Problem problem_new(cudnnDataType_t type, bool large)
{
    Problem p = {.type = type, .rank = large ? 4 : between(3, 5), .flips = !between(0, 3)};
    bool depthwise = !between(0, 3);
    p.groups = depthwise ? (large ? 72 : between(2, 20)) : between(0, 2) ? 1 : between(2, 3);
    int inputs = depthwise ? 1 : large ? between(33, 48) : between(1, 9);
    int outputs = depthwise ? between(1, 2) : large ? between(33, 48) : between(1, 9);
    int x[RANK] = {between(1, 4) * (large && depthwise ? 3 : 1), inputs * p.groups},
        w[RANK] = {outputs * p.groups, inputs}, y[RANK];
    for (int i = 0; i < 3; i++) {
        bool used = i < p.rank - 2;
        w[2 + i] = large ? 3 : between(1, 3);
        p.padding[i] = used ? between(0, 3) : 0;
        p.stride[i] = large ? 1 : between(1, 3);
        p.dilation[i] = between(1, 2);
        x[2 + i] = (w[2 + i] - 1) * p.dilation[i] + (large ? (depthwise ? 20 : 7) : between(1, 5));
    }
    Layout layout = between(PLANAR, WITH_GAPS), filter_layout = between(PLANAR, CHANNELS_LAST);
    p.x = array_new(type, layout, p.rank, x);
    p.w = array_new(type, filter_layout, p.rank, w);
    OK(cudnnCreateFilterDescriptor(&p.filter));
    OK(cudnnSetFilterNdDescriptor(p.filter, type, filter_layout ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW, p.rank, w));
    OK(cudnnCreateConvolutionDescriptor(&p.how));
    OK(cudnnSetConvolutionNdDescriptor(p.how, p.rank - 2, p.padding, p.stride, p.dilation,
                                       p.flips ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION,
                                       type == CUDNN_DATA_INT8 ? CUDNN_DATA_INT32 : type));
    OK(cudnnSetConvolutionGroupCount(p.how, p.groups));
    OK(cudnnGetConvolutionNdForwardOutputDim(p.how, p.x.desc, p.filter, p.rank, y));
    p.y = array_new(type, between(0, 3) ? layout : (Layout)between(PLANAR, WITH_GAPS), p.rank, y);
    return p;
}

static void problem_free(Problem *p)
{
    FREE(&p->x, &p->w, &p->y);
    OK(cudnnDestroyFilterDescriptor(p->filter));
    OK(cudnnDestroyConvolutionDescriptor(p->how));
}

static const Array *result_of(const Problem *p, Pass pass)
{
    return pass == FORWARD ? &p->y : pass == DATA ? &p->x : &p->w;
}

/* The place in x's first channel of the group that a tap meets for an element of y, or -1 in the padding. */
static int source_of(const Problem *p, Index out, Index tap)
{
    Index in = {{out.at[0], out.at[1] / (p->w.size[0] / p->groups) * p->w.size[1]}};
    for (int i = 0; i < 3; i++) {
        int offset = p->flips ? p->w.size[2 + i] - 1 - tap.at[2 + i] : tap.at[2 + i];
        in.at[2 + i] = out.at[2 + i] * p->stride[i] - p->padding[i] + offset * p->dilation[i];
        if (in.at[2 + i] < 0 || in.at[2 + i] >= p->x.size[2 + i])
            return -1;
    }
    return place_of(&p->x, in, false);
}

static double *by_definition(const Problem *p, Pass pass, double alpha, double beta)
{
    double *x = values_of(&p->x, 1), *w = values_of(&p->w, 1), *y = values_of(&p->y, 1);
    double *result = values_of(result_of(p, pass), beta);
    int taps = p->w.count / p->w.size[0] / p->w.size[1], pixels = p->x.count / p->x.size[0] / p->x.size[1];
    for (int k = 0; k < p->y.count; k++) {
        Index out = index_of(&p->y, k);
        for (int tap = 0; tap < taps; tap++) {
            int i = source_of(p, out, index_of(&p->w, tap)), j = out.at[1] * p->w.size[1] * taps + tap;
            for (int c = 0; i >= 0 && c < p->w.size[1]; c++, i += pixels, j += taps)
                if (pass == FORWARD)
                    result[k] += alpha * x[i] * w[j];
                else if (pass == DATA)
                    result[i] += alpha * y[k] * w[j];
                else
                    result[j] += alpha * x[i] * y[k];
        }
    }
    free(x), free(w), free(y);
    return result;
}

static cudnnStatus_t convolve(const Problem *p, Pass pass, double alpha, double beta)
{
    const void *a = FACTOR(p->type, alpha), *b = FACTOR(p->type, beta);
    const Array *x = &p->x, *w = &p->w, *y = &p->y;
    if (pass == FORWARD)
        return cudnnConvolutionForward(handle, a, x->desc, x->data, p->filter, w->data, p->how, 0, NULL, 0, b, y->desc,
                                       y->data);
    if (pass == DATA)
        return cudnnConvolutionBackwardData(handle, a, p->filter, w->data, y->desc, y->data, p->how, 0, NULL, 0, b,
                                            x->desc, x->data);
    return cudnnConvolutionBackwardFilter(handle, a, x->desc, x->data, y->desc, y->data, p->how, 0, NULL, 0, b,
                                          p->filter, w->data);
}

static void all_passes_follow_the_definition(void **state)
{
    (void)state;
    const char *wanted_rounds = getenv("ROUNDS");
    for (int round = 0, rounds = wanted_rounds ? atoi(wanted_rounds) : 180; round < rounds; round++) {
        Problem p = problem_new(between(0, 3) ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE, round % 5 == 0);
        Pass pass = round % 3;
        double alpha = between(0, 2) ? 1 : -2, beta = between(0, 2) ? 0 : 0.5;
        double *wanted = by_definition(&p, pass, alpha, beta);
        OK(convolve(&p, pass, alpha, beta));
        expect(result_of(&p, pass), wanted, 0);
        problem_free(&p);
    }
}

static void bias_and_relu_follow_in_place(void **state)
{
    (void)state;
    cudnnActivationDescriptor_t relu;
    OK(cudnnCreateActivationDescriptor(&relu));
    OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));
    for (int round = 0; round < 16; round++) {
        Problem p = problem_new(round % 3 ? CUDNN_DATA_FLOAT : CUDNN_DATA_INT8, round < 4);
        Array bias = array_new(CUDNN_DATA_FLOAT, PLANAR, p.rank, (int[]){1, p.y.size[1], 1, 1, 1});
        float alpha = 2, beta = (float)(round % 2);
        double *wanted = by_definition(&p, FORWARD, alpha, beta);
        for (int i = 0; i < p.y.count; i++)
            wanted[i] = fmin(fmax(wanted[i] + get(&bias, index_of(&p.y, i)), 0), round % 3 ? INFINITY : INT8_MAX);
        OK(cudnnConvolutionBiasActivationForward(handle, &alpha, p.x.desc, p.x.data, p.filter, p.w.data, p.how, 1, NULL,
                                                 0, &beta, p.y.desc, p.y.data, bias.desc, bias.data, relu, p.y.desc,
                                                 p.y.data));
        expect(&p.y, wanted, 0);
        FREE(&bias);
        problem_free(&p);
    }
    OK(cudnnDestroyActivationDescriptor(relu));
}

static void a_graph_outlives_the_descriptors(void **state)
{
    (void)state;
    Problem p = problem_new(CUDNN_DATA_FLOAT, false);
    double *wanted = by_definition(&p, FORWARD, 2, 1);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamCreate(&stream));
    OK(cudnnSetStream(handle, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(convolve(&p, FORWARD, 1, 1));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudnnSetStream(handle, NULL));
    OK(cudnnSetConvolutionGroupCount(p.how, 99));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    OK(cudaGraphLaunch(runnable, stream));
    OK(cudaGraphLaunch(runnable, stream));
    expect(&p.y, wanted, 0);
    problem_free(&p);
}

static void the_search_times_what_it_recommends(void **state)
{
    (void)state;
    Problem p = problem_new(CUDNN_DATA_FLOAT, false);
    cudnnConvolutionFwdAlgoPerf_t found[20];
    int count, most;
    OK(cudnnGetConvolutionForwardAlgorithmMaxCount(handle, &most));
    OK(cudnnFindConvolutionForwardAlgorithm(handle, p.x.desc, p.filter, p.how, p.y.desc, 20, &count, found));
    assert_int_equal(count, most);
    assert_true(found[0].status == CUDNN_STATUS_SUCCESS && found[0].time > 0);
    for (int i = 0; i < count; i++) {
        size_t size;
        assert_int_equal(
            cudnnGetConvolutionForwardWorkspaceSize(handle, p.x.desc, p.filter, p.how, p.y.desc, found[i].algo, &size),
            found[i].status);
    }
    problem_free(&p);
}

static void a_refused_call_changes_nothing(void **state)
{
    (void)state;
    Problem p = problem_new(CUDNN_DATA_FLOAT, false), wrong[] = {p, p, p, p, p};
    cudnnTensorDescriptor_t unset;
    OK(cudnnCreateTensorDescriptor(&unset));
    int size[RANK] = {p.y.size[0] + 1, p.y.size[1], p.y.size[2], p.y.size[3], p.y.size[4]};
    wrong[0].y = array_new(CUDNN_DATA_FLOAT, PLANAR, p.rank, size);
    wrong[1].x.desc = unset;
    wrong[2].w.data = NULL;
    wrong[3].how = NULL;
    wrong[4].filter = NULL;
    for (Pass pass = FORWARD; pass <= FILTER; pass++) {
        double *before = values_of(result_of(&p, pass), 1);
        for (size_t i = 0; i < COUNT_OF(wrong); i++)
            assert_int_equal(convolve(&wrong[i], pass, 1, 0), CUDNN_STATUS_BAD_PARAM);
        expect(result_of(&p, pass), before, 0);
    }
    char reason[100];
    cudnnGetLastErrorString(reason, sizeof reason);
    assert_string_equal(reason, "cudnnConvolutionBackwardFilter: a descriptor is null");
    OK(cudnnDestroyTensorDescriptor(unset));
    FREE(&wrong[0].y);
    problem_free(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_passes_follow_the_definition), cmocka_unit_test(bias_and_relu_follow_in_place),
        cmocka_unit_test(a_graph_outlives_the_descriptors), cmocka_unit_test(the_search_times_what_it_recommends),
        cmocka_unit_test(a_refused_call_changes_nothing),
    };
    return cmocka_run_group_tests(tests, create_handle, NULL);
}
