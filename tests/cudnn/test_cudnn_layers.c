/* What the recorded cases leave out: operators, reductions, dropout, doubles, volumes, and sizes that are shared out.
 */
#include "cudnn/arrays.h"

static const double one = 1, zero = 0;

static Array random_doubles(const int *size) { return array_new(CUDNN_DATA_DOUBLE, between(0, 2), RANK, size); }

static Array random_shape(bool large)
{
    int size[RANK];
    for (int axis = 0; axis < RANK; axis++)
        size[axis] = between(1, 5);
    while (large && size[0] * size[1] * size[2] * size[3] * size[4] < 100000)
        size[between(0, RANK - 1)] *= 3;
    return random_doubles(size);
}

/* Some axes have size 1. */
static Array random_part(const Array *whole)
{
    int size[RANK];
    for (int axis = 0; axis < RANK; axis++)
        size[axis] = between(0, 1) ? whole->size[axis] : 1;
    return random_doubles(size);
}

static void operators_repeat_their_second_operand(void **state)
{
    (void)state;
    cudnnOpTensorDescriptor_t op;
    OK(cudnnCreateOpTensorDescriptor(&op));
    for (int round = 0; round < 70; round++) {
        cudnnOpTensorOp_t kind = round % 6;
        Array a = random_shape(round % 13 == 0), b = random_part(&a), c = random_doubles(a.size);
        for (int i = 0; kind == CUDNN_OP_TENSOR_SQRT && i < a.count; i++)
            put(&a, index_of(&a, i), i);
        double *wanted = values_of(&c, 0.5);
        for (int i = 0; i < c.count; i++) {
            double u = 2 * get(&a, index_of(&c, i)), v = -get(&b, index_of(&c, i));
            wanted[i] += (double[]){u + v, u * v, fmin(u, v), fmax(u, v), sqrt(u), 1 - u}[kind];
        }
        OK(cudnnSetOpTensorDescriptor(op, kind, CUDNN_DATA_DOUBLE, between(0, 1)));
        OK(cudnnOpTensor(handle, op, &(double){2}, a.desc, a.data, &(double){-1}, b.desc, b.data, &(double){0.5},
                         c.desc, c.data));
        expect(&c, wanted, 1e-15);
        FREE(&a, &b, &c);
    }
    OK(cudnnDestroyOpTensorDescriptor(op));
}

static void reductions_take_any_axes(void **state)
{
    (void)state;
    cudnnReduceTensorDescriptor_t reducer;
    OK(cudnnCreateReduceTensorDescriptor(&reducer));
    for (int round = 0; round < 180; round++) {
        cudnnReduceTensorOp_t kind = round % 9;
        bool multiplies = kind == CUDNN_REDUCE_TENSOR_MUL || kind == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS;
        bool finds = kind >= CUDNN_REDUCE_TENSOR_MIN && kind <= CUDNN_REDUCE_TENSOR_AMAX;
        Array a = random_shape(!multiplies && round % 8 == 0), c = random_part(&a);
        double *wanted = values_of(&c, 0);
        int *seen = calloc(c.count, sizeof *seen), *first = calloc(c.count, sizeof *first), *indices;
        for (int i = 0; i < a.count; i++) {
            int to = place_of(&c, index_of(&a, i), false);
            double x = get(&a, index_of(&a, i)), t = wanted[to];
            if (!seen[to])
                t = (double[]){0, 1, INFINITY, -INFINITY, -1, 0, 0, 0, 1}[kind];
            wanted[to] = (double[]){
                t + x,       t * x,       fmin(t, x),   fmax(t, x), fmax(t, fabs(x)), t + x * c.count / a.count,
                t + fabs(x), hypot(t, x), x ? t * x : t}[kind];
            first[to] = wanted[to] != t ? seen[to] : first[to];
            seen[to]++;
        }
        size_t size;
        OK(cudnnSetReduceTensorDescriptor(reducer, kind, CUDNN_DATA_DOUBLE, between(0, 1),
                                          CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, CUDNN_32BIT_INDICES));
        OK(cudnnGetReductionIndicesSize(handle, reducer, a.desc, c.desc, &size));
        OK(cudaMallocManaged((void **)&indices, size + 1, cudaMemAttachGlobal));
        OK(cudnnReduceTensor(handle, reducer, indices, size, NULL, 0, &one, a.desc, a.data, &zero, c.desc, c.data));
        expect(&c, wanted, 1e-10);
        if (finds)
            assert_memory_equal(indices, first, c.count * sizeof *first);
        OK(cudaFree(indices));
        free(seen), free(first);
        FREE(&a, &c);
    }
    OK(cudnnDestroyReduceTensorDescriptor(reducer));
}

static void setting_and_scaling_replace_nans(void **state)
{
    (void)state;
    Array a = random_shape(false);
    double *zeros = values_of(&a, 0), *sixes = values_of(&a, 0);
    for (int i = 0; i < a.count; i++)
        sixes[i] = 6;
    OK(cudnnSetTensor(handle, a.desc, a.data, &(double){NAN}));
    OK(cudnnScaleTensor(handle, a.desc, a.data, &zero));
    expect(&a, zeros, 0);
    OK(cudnnSetTensor(handle, a.desc, a.data, &(double){2}));
    OK(cudnnScaleTensor(handle, a.desc, a.data, &(double){3}));
    expect(&a, sixes, 0);
    FREE(&a);
}

static double activated(cudnnActivationMode_t mode, double x)
{
    return mode == CUDNN_ACTIVATION_SIGMOID ? 1 / (1 + exp(-x))
           : mode == CUDNN_ACTIVATION_TANH  ? tanh(x)
           : mode == CUDNN_ACTIVATION_ELU   ? (x > 0 ? x : 0.5 * expm1(x))
                                            : x / (1 + exp(-1.5 * x));
}

static void activations_have_double_precision(void **state)
{
    (void)state;
    cudnnActivationDescriptor_t f;
    OK(cudnnCreateActivationDescriptor(&f));
    OK(cudnnSetActivationDescriptorSwishBeta(f, 1.5));
    for (cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID; mode <= CUDNN_ACTIVATION_SWISH; mode += 2) {
        Array x = random_doubles((int[]){2, 3, 5, 7, 11}), y = random_doubles(x.size), dy = random_doubles(x.size);
        double *wanted = values_of(&x, 1), *gradient = values_of(&dy, 1);
        for (int i = 0; i < x.count; i++) {
            double value = ldexp(between(-1000, 1000) + 0.5, between(-12, 1));
            put(&x, index_of(&x, i), value);
            wanted[i] = activated(mode, value);
            gradient[i] *= (activated(mode, value + 1e-5) - activated(mode, value - 1e-5)) / 2e-5;
        }
        OK(cudnnSetActivationDescriptor(f, mode, CUDNN_PROPAGATE_NAN, 0.5));
        OK(cudnnActivationForward(handle, f, &one, x.desc, x.data, &zero, y.desc, y.data));
        expect(&y, wanted, 2e-15);
        OK(cudnnActivationBackward(handle, f, &one, y.desc, y.data, dy.desc, dy.data, x.desc, x.data, &zero, dy.desc,
                                   dy.data));
        expect(&dy, gradient, 1e-6);
        FREE(&x, &y, &dy);
    }
    OK(cudnnDestroyActivationDescriptor(f));
}

static void pooling_takes_volumes_and_ties(void **state)
{
    (void)state;
    cudnnPoolingDescriptor_t pooling;
    OK(cudnnCreatePoolingDescriptor(&pooling));
    for (int round = 0; round < 24; round++) {
        cudnnPoolingMode_t mode = round % 3;
        Array window = {.size = {1, 1, between(2, 3), between(2, 3), between(2, 4)}};
        int padding[] = {between(0, 1), between(0, 1), 1}, stride[] = {between(1, 2), between(1, 3), 2}, size[RANK];
        int taps = window.size[2] * window.size[3] * window.size[4];
        Array x = random_doubles((int[]){between(1, 3), between(1, 20), 4, 9, 11}), dx = random_doubles(x.size);
        OK(cudnnSetPoolingNdDescriptor(pooling, mode, between(0, 1), 3, window.size + 2, padding, stride));
        OK(cudnnGetPoolingNdForwardOutputDim(pooling, x.desc, RANK, size));
        Array y = random_doubles(size), dy = random_doubles(size);
        double *wanted = values_of(&y, 0), *gradient = values_of(&dx, 1), *values = values_of(&x, 1);
        for (int i = 0; i < y.count; i++) {
            int members[36], count = 0;
            for (int tap = 0; tap < taps; tap++) {
                Index in = index_of(&y, i);
                bool inside = true;
                for (int a = 2; a < RANK; a++) {
                    in.at[a] = in.at[a] * stride[a - 2] - padding[a - 2] + index_of(&window, tap).at[a];
                    inside &= in.at[a] >= 0 && in.at[a] < x.size[a];
                }
                int place = place_of(&x, in, false);
                if (inside && (mode != CUDNN_POOLING_MAX || !count))
                    members[count++] = place;
                else if (inside && values[place] > values[members[0]])
                    members[0] = place;
            }
            double weight = 1.0 / (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? taps : count);
            for (int m = 0; m < count; m++) {
                wanted[i] += weight * values[members[m]];
                gradient[members[m]] += weight * get(&dy, index_of(&y, i));
            }
        }
        OK(cudnnPoolingForward(handle, pooling, &one, x.desc, x.data, &zero, y.desc, y.data));
        OK(cudnnPoolingBackward(handle, pooling, &one, y.desc, y.data, dy.desc, dy.data, x.desc, x.data, &one, dx.desc,
                                dx.data));
        expect(&y, wanted, 1e-14);
        expect(&dx, gradient, 1e-14);
        free(values);
        FREE(&x, &y, &dx, &dy);
    }
    OK(cudnnDestroyPoolingDescriptor(pooling));
}

static void fused_normalization_is_its_steps(void **state)
{
    (void)state;
    const cudnnBatchNormMode_t mode = CUDNN_BATCHNORM_SPATIAL;
    const cudnnBatchNormOps_t ops = CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
    int size[] = {5, 6, 7, 20, 21}, channels[] = {1, 6, 1, 1, 1};
    Array x = random_doubles(size), z = random_doubles(size), y = random_doubles(size), dy = random_doubles(size);
    Array dx = random_doubles(size), dz = random_doubles(size);
    Array scale = array_new(CUDNN_DATA_DOUBLE, PLANAR, RANK, channels);
    Array bias = array_new(CUDNN_DATA_DOUBLE, PLANAR, RANK, channels);
    Array dscale = array_new(CUDNN_DATA_DOUBLE, PLANAR, RANK, channels);
    Array dbias = array_new(CUDNN_DATA_DOUBLE, PLANAR, RANK, channels);
    cudnnActivationDescriptor_t relu;
    OK(cudnnCreateActivationDescriptor(&relu));
    OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));

    OK(cudnnBatchNormalizationForwardTraining(handle, mode, &one, &zero, x.desc, x.data, y.desc, y.data, scale.desc,
                                              scale.data, bias.data, 1, NULL, NULL, 1e-5, NULL, NULL));
    OK(cudnnAddTensor(handle, &one, z.desc, z.data, &one, y.desc, y.data));
    OK(cudnnActivationForward(handle, relu, &one, y.desc, y.data, &zero, y.desc, y.data));
    OK(cudnnActivationBackward(handle, relu, &one, y.desc, y.data, dy.desc, dy.data, y.desc, y.data, &zero, dz.desc,
                               dz.data));
    OK(cudnnBatchNormalizationBackward(handle, mode, &one, &zero, &one, &zero, x.desc, x.data, dz.desc, dz.data,
                                       dx.desc, dx.data, scale.desc, scale.data, dscale.data, dbias.data, 1e-5, NULL,
                                       NULL));
    OK(cudaDeviceSynchronize());
    Array *results[] = {&y, &dz, &dx, &dscale, &dbias};
    double *wanted[COUNT_OF(results)];
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        wanted[i] = values_of(results[i], 1);
        OK(cudnnSetTensor(handle, results[i]->desc, results[i]->data, &(double){NAN}));
    }

    OK(cudnnBatchNormalizationForwardTrainingEx(handle, mode, ops, &one, &zero, x.desc, x.data, z.desc, z.data, y.desc,
                                                y.data, scale.desc, scale.data, bias.data, 1, NULL, NULL, 1e-5, NULL,
                                                NULL, relu, NULL, 0, NULL, 0));
    OK(cudnnBatchNormalizationBackwardEx(handle, mode, ops, &one, &zero, &one, &zero, x.desc, x.data, y.desc, y.data,
                                         dy.desc, dy.data, dz.desc, dz.data, dx.desc, dx.data, scale.desc, scale.data,
                                         bias.data, dscale.data, dbias.data, 1e-5, NULL, NULL, relu, NULL, 0, NULL, 0));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        expect(results[i], wanted[i], 1e-10);
    OK(cudnnDestroyActivationDescriptor(relu));
    FREE(&x, &z, &y, &dy, &dx, &dz, &scale, &bias, &dscale, &dbias);
}

static void dropout_follows_its_seed(void **state)
{
    (void)state;
    Array ones = random_shape(true), y = random_doubles(ones.size), dy = random_doubles(ones.size);
    cudnnDropoutDescriptor_t dropout;
    size_t states_size, reserve_size;
    void *states, *reserve;
    OK(cudnnSetTensor(handle, ones.desc, ones.data, &one));
    OK(cudnnCreateDropoutDescriptor(&dropout));
    OK(cudnnDropoutGetStatesSize(handle, &states_size));
    OK(cudnnDropoutGetReserveSpaceSize(ones.desc, &reserve_size));
    OK(cudaMalloc(&states, states_size));
    OK(cudaMalloc(&reserve, reserve_size));

    double *masks[3];
    for (int draw = 0; draw < 3; draw++) {
        if (draw != 1)
            OK(cudnnSetDropoutDescriptor(dropout, handle, 0.75F, states, states_size, 7));
        OK(cudnnDropoutForward(handle, dropout, ones.desc, ones.data, y.desc, y.data, reserve, reserve_size));
        OK(cudaDeviceSynchronize());
        masks[draw] = values_of(&y, 1);
    }
    assert_memory_equal(masks[0], masks[2], y.count * sizeof(double));
    double *gradient = values_of(&dy, 1), mean = 0, overlap = 0;
    for (int i = 0; i < y.count; i++) {
        assert_true(masks[0][i] == 0 || masks[0][i] == 4);
        mean += masks[0][i] / y.count;
        overlap += masks[0][i] * masks[1][i] / y.count;
        gradient[i] *= masks[2][i];
    }
    assert_true(fabs(mean - 1) < 0.03 && fabs(overlap - 1) < 0.06); /* Five standard deviations. */
    assert_int_equal(cudnnDropoutBackward(handle, dropout, dy.desc, dy.data, dy.desc, dy.data, reserve, 8),
                     CUDNN_STATUS_BAD_PARAM);
    OK(cudnnDropoutBackward(handle, dropout, dy.desc, dy.data, dy.desc, dy.data, reserve, reserve_size));
    expect(&dy, gradient, 0);
    free(masks[0]), free(masks[1]), free(masks[2]);
    OK(cudnnDestroyDropoutDescriptor(dropout));
    FREE(&ones, &y, &dy);
}

static void what_is_lacking_says_so(void **state)
{
    (void)state;
    cudnnRNNDescriptor_t network;
    assert_int_equal(cudnnCreateRNNDescriptor(&network), CUDNN_STATUS_NOT_SUPPORTED);
    assert_string_equal(cudnnGetErrorString(CUDNN_STATUS_NOT_SUPPORTED), "CUDNN_STATUS_NOT_SUPPORTED");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_repeat_their_second_operand),
        cmocka_unit_test(reductions_take_any_axes),
        cmocka_unit_test(setting_and_scaling_replace_nans),
        cmocka_unit_test(activations_have_double_precision),
        cmocka_unit_test(pooling_takes_volumes_and_ties),
        cmocka_unit_test(fused_normalization_is_its_steps),
        cmocka_unit_test(dropout_follows_its_seed),
        cmocka_unit_test(what_is_lacking_says_so),
    };
    return cmocka_run_group_tests(tests, create_handle, NULL);
}
