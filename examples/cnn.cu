// Trains a small convolutional network with cuDNN to tell four shapes apart, in noisy pictures that it draws itself.
//
//     heddle run examples/cnn.cu -lcudnn
// flags: -lcudnn
#include "check.h"

#include <algorithm>
#include <cmath>
#include <cudnn.h>
#include <memory>
#include <random>

constexpr int BATCH = 32, SIDE = 16, STEPS = 300, TEST_BATCHES = 16;
constexpr float LEARNING_RATE = 0.05f, ONE = 1, ZERO = 0;
enum Shape { SQUARE, DIAMOND, PLUS, CROSS, SHAPES };

static cudnnHandle_t cudnn;
static std::mt19937 generator(1);

static void check(cudnnStatus_t status, const char *file, int line)
{
    if (status == CUDNN_STATUS_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: %s\n", file, line, cudnnGetErrorString(status));
    exit(EXIT_FAILURE);
}

static float uniform(float limit) { return limit * (generator() / 0x1p31f - 1); }

// Values, and the gradient of the loss with respect to them.
struct Tensor {
    int channels, side, count;
    cudnnTensorDescriptor_t desc;
    float *value, *gradient;
    std::shared_ptr<void> owner; // Copies share the memory.

    Tensor(int images, int channels, int side) : channels(channels), side(side), count(images * channels * side * side)
    {
        CHECK(cudnnCreateTensorDescriptor(&desc));
        CHECK(cudnnSetTensor4dDescriptor(desc, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, images, channels, side, side));
        CHECK(cudaMallocManaged(&value, 2 * count * sizeof(float)));
        owner.reset(value, cudaFree);
        std::fill_n(value, count, 0);
        gradient = value + count;
    }

    void descend()
    {
        const float step = -LEARNING_RATE;
        CHECK(cudnnAddTensor(cudnn, &step, desc, gradient, &ONE, desc, value));
    }
};

// The algorithms used here need no workspace.
struct Convolution {
    Tensor x, weights, bias, y;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t how;

    Convolution(Tensor x, int outputs, int window, int padding)
        : x(x), weights(outputs, x.channels, window), bias(1, outputs, 1),
          y(BATCH, outputs, x.side + 2 * padding - window + 1)
    {
        CHECK(cudnnCreateFilterDescriptor(&filter));
        CHECK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, outputs, x.channels, window,
                                         window));
        CHECK(cudnnCreateConvolutionDescriptor(&how));
        CHECK(cudnnSetConvolution2dDescriptor(how, padding, padding, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                              CUDNN_DATA_FLOAT));
        std::generate_n(weights.value, weights.count,
                        [&] { return uniform(std::sqrt(6.0f * outputs / weights.count)); });
    }

    void forward()
    {
        CHECK(cudnnConvolutionForward(cudnn, &ONE, x.desc, x.value, filter, weights.value, how,
                                      CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &ZERO, y.desc, y.value));
        CHECK(cudnnAddTensor(cudnn, &ONE, bias.desc, bias.value, &ONE, y.desc, y.value));
    }

    void learn()
    {
        CHECK(cudnnConvolutionBackwardData(cudnn, &ONE, filter, weights.value, y.desc, y.gradient, how,
                                           CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, nullptr, 0, &ZERO, x.desc, x.gradient));
        CHECK(cudnnConvolutionBackwardFilter(cudnn, &ONE, x.desc, x.value, y.desc, y.gradient, how,
                                             CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, nullptr, 0, &ZERO, filter,
                                             weights.gradient));
        CHECK(cudnnConvolutionBackwardBias(cudnn, &ONE, y.desc, y.gradient, &ZERO, bias.desc, bias.gradient));
        weights.descend();
        bias.descend();
    }
};

// A convolution, a relu in place, and the greatest of each square of pixels.
struct Stage {
    Convolution convolution;
    Tensor y;
    cudnnActivationDescriptor_t relu;
    cudnnPoolingDescriptor_t pooling;

    Stage(Tensor x, int outputs, int square) : convolution(x, outputs, 3, 1), y(BATCH, outputs, x.side / square)
    {
        CHECK(cudnnCreateActivationDescriptor(&relu));
        CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
        CHECK(cudnnCreatePoolingDescriptor(&pooling));
        CHECK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, square, square, 0, 0, square,
                                          square));
    }

    void forward()
    {
        Tensor &t = convolution.y;
        convolution.forward();
        CHECK(cudnnActivationForward(cudnn, relu, &ONE, t.desc, t.value, &ZERO, t.desc, t.value));
        CHECK(cudnnPoolingForward(cudnn, pooling, &ONE, t.desc, t.value, &ZERO, y.desc, y.value));
    }

    void learn()
    {
        Tensor &t = convolution.y;
        CHECK(cudnnPoolingBackward(cudnn, pooling, &ONE, y.desc, y.value, y.desc, y.gradient, t.desc, t.value, &ZERO,
                                   t.desc, t.gradient));
        CHECK(cudnnActivationBackward(cudnn, relu, &ONE, t.desc, t.value, t.desc, t.gradient, t.desc, t.value, &ZERO,
                                      t.desc, t.gradient));
        convolution.learn();
    }
};

// Draws a shape of random size at a random place.
static void draw(float *picture, Shape shape)
{
    int radius = 3 + generator() % 3;
    int centre_x = radius + generator() % (SIDE - 2 * radius), centre_y = radius + generator() % (SIDE - 2 * radius);
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int x = std::abs(pixel % SIDE - centre_x), y = std::abs(pixel / SIDE - centre_y), distance = std::max(x, y);
        bool inked[SHAPES] = {distance == radius, x + y == radius, x == 0 || y == 0, x == y};
        picture[pixel] = (inked[shape] && distance <= radius) + uniform(0.4f);
    }
}

// The gradient of the mean cross-entropy with respect to the softmax's input.
__global__ void loss_gradient(float *gradient, const float *probabilities, const Shape *labels)
{
    int image = blockIdx.x, shape = threadIdx.x, i = image * SHAPES + shape;
    gradient[i] = (probabilities[i] - (shape == labels[image])) / BATCH;
}

int main()
{
    CHECK(cudnnCreate(&cudnn));
    Tensor pictures(BATCH, 1, SIDE), probabilities(BATCH, SHAPES, 1);
    Stage first(pictures, 16, 2), second(first.y, 32, SIDE / 2);
    Convolution scores(second.y, SHAPES, 1, 0);
    Shape *labels;
    CHECK(cudaMallocManaged(&labels, BATCH * sizeof *labels));

    int right = 0;
    for (int step = 0; step < STEPS + TEST_BATCHES; step++) {
        for (int image = 0; image < BATCH; image++) {
            labels[image] = Shape(generator() % SHAPES);
            draw(pictures.value + image * SIDE * SIDE, labels[image]);
        }
        first.forward();
        second.forward();
        scores.forward();
        CHECK(cudnnSoftmaxForward(cudnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &ONE, scores.y.desc,
                                  scores.y.value, &ZERO, probabilities.desc, probabilities.value));
        if (step < STEPS) {
            loss_gradient<<<BATCH, SHAPES>>>(scores.y.gradient, probabilities.value, labels);
            scores.learn();
            second.learn();
            first.learn();
        }
        CHECK(cudaDeviceSynchronize());

        float loss = 0;
        for (int image = 0; image < BATCH; image++) {
            const float *p = probabilities.value + image * SHAPES;
            loss -= std::log(p[labels[image]]) / BATCH;
            right += step >= STEPS && std::max_element(p, p + SHAPES) - p == labels[image];
        }
        if (step % 50 == 0)
            printf("step %3d: loss %.3f\n", step, loss);
    }
    CHECK(cudaFree(labels));
    printf("%d of %d new pictures are named rightly\n", right, TEST_BATCHES * BATCH);
    return right > 0.95 * TEST_BATCHES * BATCH ? EXIT_SUCCESS : EXIT_FAILURE;
}
