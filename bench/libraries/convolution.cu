// cuDNN's convolution against oneDNN with its own threads, on layers of ResNet-50 and MobileNet. Both start from the
// same arrays and end in the same array, so oneDNN's time includes the changes of layout that it asks for.
// flags: -lcudnn -ldnnl
#include "ratio.h"

#include <cudnn.h>
#include <dnnl.hpp>
#include <functional>
#include <string>

using dnnl::memory;
using Tag = memory::format_tag;

enum Pass { FORWARD, DATA, FILTER };

struct Layer {
    const char *name;
    int images, inputs, outputs, side, window, stride, groups;
    int padding() const { return window / 2; }
    int output_side() const { return (side + 2 * padding() - window) / stride + 1; }
};

struct Array {
    memory::desc given, any;
    float *data;
    size_t count;

    Array(const memory::dims &sizes, Tag tag)
        : given(sizes, memory::data_type::f32, tag), any(sizes, memory::data_type::f32, Tag::any),
          count(given.get_size() / sizeof(float))
    {
        CHECK(cudaMallocManaged(&data, count * sizeof(float)));
        for (size_t i = 0; i < count; i++)
            data[i] = float(i * 37 % 5) - 2;
    }
    ~Array() { cudaFree(data); }
};

static cudnnHandle_t handle;
static dnnl::engine engine(dnnl::engine::kind::cpu, 0);
static dnnl::stream stream(engine);

#if DNNL_VERSION_MAJOR >= 3
#define FORWARD_DESIGN(...) {engine, __VA_ARGS__}
#define BACKWARD_DESIGN(forward, ...) {engine, __VA_ARGS__, forward}
#else
#define FORWARD_DESIGN(...) {{__VA_ARGS__}, engine}
#define BACKWARD_DESIGN(forward, ...) {{__VA_ARGS__}, engine, forward}
#endif

// A primitive with the reorders around it, all prepared beforehand.
struct Peer {
    dnnl::primitive primitive;
    std::unordered_map<int, memory> arguments;
    std::vector<std::function<void()>> before, after;

    void bind(int argument, const memory::desc &wanted, Array &array, bool is_result = false)
    {
        memory given(array.given, engine, array.data), used = wanted == array.given ? given : memory(wanted, engine);
        arguments[argument] = used;
        memory from = is_result ? used : given, to = is_result ? given : used;
        if (wanted != array.given)
            (is_result ? after : before).push_back([=, step = dnnl::reorder(from, to)]() mutable {
                step.execute(stream, from, to);
            });
    }

    Peer(const Layer &l, Pass pass, bool channels_last, Array &x, Array &w, Array &y)
    {
        const auto direct = dnnl::algorithm::convolution_direct;
        const memory::dims strides{l.stride, l.stride}, padding{l.padding(), l.padding()};
        const memory::desc &in = channels_last ? x.given : x.any, &out = channels_last ? y.given : y.any;
        dnnl::convolution_forward::primitive_desc forward FORWARD_DESIGN(dnnl::prop_kind::forward_training, direct, in,
                                                                         w.any, out, strides, padding, padding);
        if (pass == FORWARD) {
            primitive = dnnl::convolution_forward(forward);
            bind(DNNL_ARG_SRC, forward.src_desc(), x);
            bind(DNNL_ARG_WEIGHTS, forward.weights_desc(), w);
            bind(DNNL_ARG_DST, forward.dst_desc(), y, true);
        } else if (pass == DATA) {
            dnnl::convolution_backward_data::primitive_desc design BACKWARD_DESIGN(forward, direct, in, w.any, out,
                                                                                   strides, padding, padding);
            primitive = dnnl::convolution_backward_data(design);
            bind(DNNL_ARG_DIFF_DST, design.diff_dst_desc(), y);
            bind(DNNL_ARG_WEIGHTS, design.weights_desc(), w);
            bind(DNNL_ARG_DIFF_SRC, design.diff_src_desc(), x, true);
        } else {
            dnnl::convolution_backward_weights::primitive_desc design BACKWARD_DESIGN(forward, direct, in, w.any, out,
                                                                                      strides, padding, padding);
            primitive = dnnl::convolution_backward_weights(design);
            bind(DNNL_ARG_SRC, design.src_desc(), x);
            bind(DNNL_ARG_DIFF_DST, design.diff_dst_desc(), y);
            bind(DNNL_ARG_DIFF_WEIGHTS, design.diff_weights_desc(), w, true);
        }
    }

    void operator()()
    {
        for (auto &step : before)
            step();
        primitive.execute(stream, arguments);
        for (auto &step : after)
            step();
        stream.wait();
    }
};

static void measure(const Layer &l, Pass pass, bool channels_last)
{
    int side = l.output_side(), inputs = l.inputs / l.groups;
    Tag tag = channels_last ? Tag::nhwc : Tag::nchw;
    Array x({l.images, l.inputs, l.side, l.side}, tag), y({l.images, l.outputs, side, side}, tag);
    Array w = l.groups == 1 ? Array({l.outputs, inputs, l.window, l.window}, tag)
                            : Array({l.groups, l.outputs / l.groups, inputs, l.window, l.window},
                                    channels_last ? Tag::gohwi : Tag::goihw);

    cudnnTensorFormat_t format = channels_last ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
    cudnnTensorDescriptor_t xd, yd;
    cudnnFilterDescriptor_t wd;
    cudnnConvolutionDescriptor_t how;
    CHECK(cudnnCreateTensorDescriptor(&xd));
    CHECK(cudnnCreateTensorDescriptor(&yd));
    CHECK(cudnnCreateFilterDescriptor(&wd));
    CHECK(cudnnCreateConvolutionDescriptor(&how));
    CHECK(cudnnSetTensor4dDescriptor(xd, format, CUDNN_DATA_FLOAT, l.images, l.inputs, l.side, l.side));
    CHECK(cudnnSetTensor4dDescriptor(yd, format, CUDNN_DATA_FLOAT, l.images, l.outputs, side, side));
    CHECK(cudnnSetFilter4dDescriptor(wd, CUDNN_DATA_FLOAT, format, l.outputs, inputs, l.window, l.window));
    CHECK(cudnnSetConvolution2dDescriptor(how, l.padding(), l.padding(), l.stride, l.stride, 1, 1,
                                          CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    CHECK(cudnnSetConvolutionGroupCount(how, l.groups));
    auto ours = [&] {
        const float one = 1, zero = 0;
        if (pass == FORWARD)
            CHECK(
                cudnnConvolutionForward(handle, &one, xd, x.data, wd, w.data, how, {}, nullptr, 0, &zero, yd, y.data));
        else if (pass == DATA)
            CHECK(cudnnConvolutionBackwardData(handle, &one, wd, w.data, yd, y.data, how, {}, nullptr, 0, &zero, xd,
                                               x.data));
        else
            CHECK(cudnnConvolutionBackwardFilter(handle, &one, xd, x.data, yd, y.data, how, {}, nullptr, 0, &zero, wd,
                                                 w.data));
    };

    // The sums are of small integers, so the two must agree exactly.
    Peer peer(l, pass, channels_last, x, w, y);
    Array &result = pass == FORWARD ? y : pass == DATA ? x : w;
    ours();
    CHECK(cudaDeviceSynchronize());
    std::vector<float> found(result.data, result.data + result.count);
    peer();
    check(!std::equal(found.begin(), found.end(), result.data), "comparing the results");

    const char *passes[] = {" forward", " data", " filter"};
    compare((std::string(l.name) + (channels_last ? " NHWC" : " NCHW") + passes[pass]).c_str(), ours, "oneDNN",
            std::ref(peer), 0.95);
}

int main()
{
    const Layer layers[] = {{"7x7", 8, 3, 64, 224, 7, 2, 1},
                            {"3x3", 16, 128, 128, 28, 3, 1, 1},
                            {"1x1", 16, 1024, 256, 14, 1, 1, 1},
                            {"depthwise", 16, 144, 144, 56, 3, 1, 144}};
    CHECK(cudnnCreate(&handle));
    for (const Layer &layer : layers)
        for (bool channels_last : {false, true})
            for (Pass pass : {FORWARD, DATA, FILTER})
                if (pass != DATA || layer.inputs > 3) // Nobody needs the gradient of the pictures.
                    measure(layer, pass, channels_last);
}
