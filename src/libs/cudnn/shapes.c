/* The descriptors of tensors and filters. */
#include "libs/cudnn/request.h"

#include <limits.h>

DEFINE_DESCRIPTOR(Tensor, .type = CUDNN_DATA_FLOAT)
DEFINE_DESCRIPTOR(Filter, .format = CUDNN_TENSOR_NCHW)

static cudaDataType element_type(Request *r, cudnnDataType_t type)
{
    switch (type) {
    case CUDNN_DATA_FLOAT: return CUDA_R_32F;
    case CUDNN_DATA_DOUBLE: return CUDA_R_64F;
    case CUDNN_DATA_HALF: return CUDA_R_16F;
    case CUDNN_DATA_BFLOAT16: return CUDA_R_16BF;
    case CUDNN_DATA_INT8: return CUDA_R_8I;
    case CUDNN_DATA_UINT8: return CUDA_R_8U;
    case CUDNN_DATA_INT32: return CUDA_R_32I;
    case CUDNN_DATA_INT8x4:
    case CUDNN_DATA_UINT8x4:
    case CUDNN_DATA_INT8x32: supported(r, false, "Heddle has no tensors of short vectors"); break;
    default: require(r, false, "a tensor cannot have this type"); break;
    }
    return CUDA_R_32F;
}

/* Packs the tensor as `format` says, unless there are strides. */
static bool describe(Request *r, TensorDescriptor *descriptor, cudnnDataType_t type, int rank, const int *sizes,
                     const int *strides, cudnnTensorFormat_t format)
{
    Tensor tensor = {.type = element_type(r, type), .rank = rank};
    GIVEN(r, descriptor);
    GIVEN(r, sizes);
    WITHIN(r, format, CUDNN_TENSOR_NHWC);
    require(r, rank >= 2, "a tensor needs two axes");
    supported(r, rank <= MAX_RANK, "there are more than CUDNN_DIM_MAX axes");
    double count = 1;
    for (int axis = 0; r->status == CUDNN_STATUS_SUCCESS && axis < rank; axis++) {
        tensor.size[axis] = sizes[axis];
        tensor.stride[axis] = strides ? strides[axis] : 1;
        count *= sizes[axis];
        require(r, tensor.size[axis] > 0 && tensor.stride[axis] > 0, "a size or a stride is not positive");
    }
    if (!supported(r, count <= INT_MAX + 1.0, "there are more than 2^31 elements"))
        return false;
    *descriptor = (TensorDescriptor){strides ? tensor : tensor_packed(tensor, format == CUDNN_TENSOR_NHWC), type};
    return true;
}

static void tell_all(int *to, int wanted, const int64_t *from, int rank)
{
    for (int axis = 0; to && axis < MIN(wanted, rank); axis++)
        to[axis] = (int)from[axis];
}

/* Missing axes have size and stride 1. */
static void tell_four(int *const to[4], const int64_t *from, int rank)
{
    for (int axis = 0; axis < 4; axis++)
        TELL(to[axis], axis < rank ? (int)from[axis] : rank > 0);
}

/* ---- Tensors ---- */

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t descriptor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w)
{
    return cudnnSetTensorNdDescriptorEx(descriptor, format, type, 4, (int[]){n, c, h, w});
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t descriptor, cudnnDataType_t type, int n, int c,
                                           int h, int w, int n_stride, int c_stride, int h_stride, int w_stride)
{
    return cudnnSetTensorNdDescriptor(descriptor, type, 4, (int[]){n, c, h, w},
                                      (int[]){n_stride, c_stride, h_stride, w_stride});
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t descriptor, cudnnDataType_t type, int rank,
                                         const int *sizes, const int *strides)
{
    Request r = request(__func__);
    GIVEN(&r, strides);
    describe(&r, descriptor, type, rank, sizes, strides, CUDNN_TENSOR_NCHW);
    return r.status;
}

cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t descriptor, cudnnTensorFormat_t format,
                                           cudnnDataType_t type, int rank, const int *sizes)
{
    Request r = request(__func__);
    describe(&r, descriptor, type, rank, sizes, NULL, format);
    return r.status;
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t descriptor, cudnnDataType_t *type, int *n, int *c,
                                         int *h, int *w, int *n_stride, int *c_stride, int *h_stride, int *w_stride)
{
    Request r = request(__func__);
    if (GIVEN(&r, descriptor)) {
        TELL(type, descriptor->type);
        tell_four((int *[]){n, c, h, w}, descriptor->tensor.size, descriptor->tensor.rank);
        tell_four((int *[]){n_stride, c_stride, h_stride, w_stride}, descriptor->tensor.stride,
                  descriptor->tensor.rank);
    }
    return r.status;
}

cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t descriptor, int wanted, cudnnDataType_t *type,
                                         int *rank, int *sizes, int *strides)
{
    Request r = request(__func__);
    if (GIVEN(&r, descriptor)) {
        TELL(type, descriptor->type);
        TELL(rank, descriptor->tensor.rank);
        tell_all(sizes, wanted, descriptor->tensor.size, descriptor->tensor.rank);
        tell_all(strides, wanted, descriptor->tensor.stride, descriptor->tensor.rank);
    }
    return r.status;
}

cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t descriptor, size_t *size)
{
    Request r = request(__func__);
    Tensor tensor = DESCRIBED(&r, descriptor).tensor;
    return request_answer(&r, size, tensor.rank ? tensor_extent(tensor) : 0);
}

/* ---- Filters ---- */

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w)
{
    return cudnnSetFilterNdDescriptor(filter, type, format, 4, (int[]){k, c, h, w});
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int *sizes)
{
    Request r = request(__func__);
    require(&r, type != CUDNN_DATA_INT32, "a filter cannot have this type");
    require(&r, rank > AXIS_SPACE, "a filter needs three axes");
    if (GIVEN(&r, filter) && describe(&r, &filter->array, type, rank, sizes, NULL, format))
        filter->format = format;
    return r.status;
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int wanted, cudnnDataType_t *type,
                                         cudnnTensorFormat_t *format, int *rank, int *sizes)
{
    Request r = request(__func__);
    if (!GIVEN(&r, filter))
        return r.status;
    TELL(format, filter->format);
    return cudnnGetTensorNdDescriptor(&filter->array, wanted, type, rank, sizes, NULL);
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t *type,
                                         cudnnTensorFormat_t *format, int *k, int *c, int *h, int *w)
{
    if (filter)
        tell_four((int *[]){k, c, h, w}, filter->array.tensor.size, filter->array.tensor.rank);
    return cudnnGetFilterNdDescriptor(filter, 0, type, format, NULL, NULL);
}

cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter, size_t *size)
{
    return cudnnGetTensorSizeInBytes(filter ? &filter->array : NULL, size);
}
