#include "libs/cudnn/tensor.h"

size_t tensor_count(Tensor tensor)
{
    size_t count = 1;
    for (int axis = 0; axis < tensor.rank; axis++)
        count *= tensor.size[axis];
    return count;
}

size_t tensor_extent(Tensor tensor)
{
    size_t last = 0;
    for (int axis = 0; axis < tensor.rank; axis++)
        last += (tensor.size[axis] - 1) * tensor.stride[axis];
    return (last + 1) * element_size(tensor.type);
}

bool tensor_spreads_over(Tensor part, Tensor whole)
{
    for (int axis = 0; axis < part.rank; axis++)
        if (part.size[axis] != 1 && part.size[axis] != whole.size[axis])
            return false;
    return part.rank == whole.rank;
}

bool tensor_same_shape(Tensor a, Tensor b) { return tensor_spreads_over(a, b) && tensor_spreads_over(b, a); }

Tensor tensor_slice(Tensor tensor, int axis, int64_t first, int64_t count)
{
    if (tensor.data)
        tensor.data = element_at(tensor.data, tensor.type, first * tensor.stride[axis]);
    tensor.size[axis] = count;
    return tensor;
}

Tensor tensor_mirrored(Tensor tensor)
{
    for (int axis = AXIS_SPACE; axis < tensor.rank; axis++) {
        tensor = tensor_slice(tensor, axis, tensor.size[axis] - 1, tensor.size[axis]);
        tensor.stride[axis] *= -1;
    }
    return tensor;
}

Tensor tensor_packed(Tensor tensor, bool channels_last)
{
    uint64_t stride = channels_last ? tensor.size[AXIS_CHANNEL] : 1;
    for (int axis = tensor.rank - 1; axis >= 0; axis--) {
        bool innermost = channels_last && axis == AXIS_CHANNEL;
        tensor.stride[axis] = innermost ? 1 : (int64_t)stride;
        stride *= innermost ? 1 : tensor.size[axis];
    }
    return tensor;
}

bool tensor_is_packed(Tensor tensor, bool channels_last)
{
    Tensor packed = tensor_packed(tensor, channels_last);
    for (int axis = 0; axis < tensor.rank; axis++)
        if (tensor.size[axis] > 1 && tensor.stride[axis] != packed.stride[axis])
            return false;
    return true;
}

bool tensor_has_channels_last(Tensor tensor) { return tensor.rank > AXIS_SPACE && tensor.stride[AXIS_CHANNEL] == 1; }

Tensor tensor_as_volume(Tensor tensor)
{
    int added = AXIS_SPACE + MAX_SPACE - tensor.rank;
    tensor.rank += added;
    for (int axis = tensor.rank - 1; axis >= AXIS_SPACE; axis--) {
        bool old = axis - added >= AXIS_SPACE;
        tensor.size[axis] = old ? tensor.size[axis - added] : 1;
        tensor.stride[axis] = old ? tensor.stride[axis - added] : 0;
    }
    return tensor;
}

Tensor tensor_per_channel(Tensor tensor)
{
    for (int axis = 0; axis < tensor.rank; axis++)
        tensor.size[axis] = axis == AXIS_CHANNEL ? tensor.size[axis] : 1;
    return tensor;
}
