/* Copies. One that is not a single run of bytes becomes a box between two sides, whichever call asked for it. */
#include "runtime/copy.h"

#include "runtime/array.h"
#include "runtime/registry.h"

static Result copy_linear(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, Order order)
{
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (!bytes)
        return cudaSuccess;
    switch (kind) {
    case cudaMemcpyHostToDevice: return IN_ORDER(order, cuMemcpyHtoD, _v2, address_of(to), from, bytes);
    case cudaMemcpyDeviceToHost: return IN_ORDER(order, cuMemcpyDtoH, _v2, to, address_of(from), bytes);
    case cudaMemcpyDeviceToDevice: return IN_ORDER(order, cuMemcpyDtoD, _v2, address_of(to), address_of(from), bytes);
    default: return IN_ORDER(order, cuMemcpy, , address_of(to), address_of(from), bytes);
    }
}

TRANSFER_API(cudaMemcpy, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
             copy_linear(to, from, bytes, kind, order))

Result copy_symbol_address(const void *symbol, size_t offset, size_t bytes, enum cudaMemcpyKind kind,
                           enum cudaMemcpyKind direction, void **address)
{
    CUdeviceptr start;
    size_t size;
    TRY(registry_variable(symbol, &start, &size));
    TRY(require(offset <= size && bytes <= size - offset));
    *address = pointer_to(start + offset);
    bool suits = kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
    return suits ? cudaSuccess : cudaErrorInvalidMemcpyDirection;
}

static Result copy_to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                             enum cudaMemcpyKind kind, Order order)
{
    void *to;
    TRY(copy_symbol_address(symbol, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return copy_linear(to, from, bytes, kind, order);
}

static Result copy_from_symbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                               Order order)
{
    void *from;
    TRY(copy_symbol_address(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return copy_linear(to, from, bytes, kind, order);
}

TRANSFER_API(cudaMemcpyToSymbol,
             (const void *symbol, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
             copy_to_symbol(symbol, from, bytes, offset, kind, order))
TRANSFER_API(cudaMemcpyFromSymbol,
             (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
             copy_from_symbol(to, symbol, bytes, offset, kind, order))

/* Boxes. */

/* The width, and the x of both sides, count units of this many bytes. */
typedef struct {
    size_t width, height, depth, unit;
} Box;

/* A place in an array, or else in linear memory. */
typedef struct {
    cudaArray_const_t array;
    const void *pointer;
    size_t pitch, height;
    size_t x, y, z;
} Side;

static Side in_array(cudaArray_const_t array, size_t x, size_t y) { return (Side){.array = array, .x = x, .y = y}; }
static Side in_rows(const void *pointer, size_t pitch) { return (Side){.pointer = pointer, .pitch = pitch}; }

static bool is_empty(const CUDA_MEMCPY3D *copy) { return !copy->WidthInBytes || !copy->Height || !copy->Depth; }

/* Checks a side, and fills in the sizes that a box of one row or one slice leaves open. */
static Result settle(Side *side, Box box, enum cudaMemcpyKind kind, bool on_device, CUmemorytype *type)
{
    if (side->array) {
        *type = CU_MEMORYTYPE_ARRAY;
        return on_device || kind == cudaMemcpyDefault ? cudaSuccess : cudaErrorInvalidMemcpyDirection;
    }
    *type = kind == cudaMemcpyDefault ? CU_MEMORYTYPE_UNIFIED : on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    bool one_slice = box.depth <= 1, one_row = one_slice && box.height <= 1;
    if ((!one_row && box.width > side->pitch) || (!one_slice && box.height > side->height))
        return cudaErrorInvalidPitchValue;
    if (one_row && !side->pitch)
        side->pitch = (side->x + box.width) * box.unit;
    TRY(require(box.width * box.unit <= side->pitch));
    if (one_slice && !side->z)
        side->height = MAX(side->height, side->y + box.height);
    return cudaSuccess;
}

static Result describe_box(Side to, Side from, Box box, enum cudaMemcpyKind kind, CUDA_MEMCPY3D *copy)
{
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    TRY(require((box.width | to.x | from.x) <= SIZE_MAX / box.unit));
    CUmemorytype to_type, from_type;
    TRY(settle(&to, box, kind, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice, &to_type));
    TRY(settle(&from, box, kind, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice, &from_type));
#define SIDE(end, side, type)                                                                           \
    .end##MemoryType = type, .end##Array = (CUarray)side.array,                                         \
    .end##Host = type == CU_MEMORYTYPE_HOST ? (void *)side.pointer : NULL,                              \
    .end##Device = type == CU_MEMORYTYPE_HOST ? 0 : address_of(side.pointer), .end##Pitch = side.pitch, \
    .end##Height = side.height, .end##XInBytes = side.x * box.unit, .end##Y = side.y, .end##Z = side.z
    *copy = (CUDA_MEMCPY3D){SIDE(dst, to, to_type), SIDE(src, from, from_type), .WidthInBytes = box.width * box.unit,
                            .Height = box.height, .Depth = box.depth};
#undef SIDE
    return cudaSuccess;
}

static Result run(const CUDA_MEMCPY3D *copy, Order order)
{
    return is_empty(copy) ? cudaSuccess : IN_ORDER(order, cuMemcpy3D, _v2, copy);
}

static Result copy_2d(Side to, Side from, size_t width, size_t height, enum cudaMemcpyKind kind, Order order)
{
    CUDA_MEMCPY3D copy;
    return describe_box(to, from, (Box){width, height, 1, 1}, kind, &copy) ?: run(&copy, order);
}

TRANSFER_API(cudaMemcpy2D,
             (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
              enum cudaMemcpyKind kind),
             copy_2d(in_rows(to, to_pitch), in_rows(from, from_pitch), width, height, kind, order))

static Result need_array(cudaArray_const_t array) { return array ? cudaSuccess : cudaErrorInvalidResourceHandle; }

TRANSFER_API(cudaMemcpy2DToArray,
             (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width, size_t height,
              enum cudaMemcpyKind kind),
             need_array(to) ?: copy_2d(in_array(to, x, y), in_rows(from, pitch), width, height, kind, order))
TRANSFER_API(cudaMemcpy2DFromArray,
             (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
              enum cudaMemcpyKind kind),
             need_array(from) ?: copy_2d(in_rows(to, pitch), in_array(from, x, y), width, height, kind, order))
BLOCKING_API(cudaMemcpy2DArrayToArray, (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x, size_t from_y, size_t width, size_t height, enum cudaMemcpyKind kind), need_array(to) ?: need_array(from) ?: copy_2d(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind, order))

/* The old calls see an array as one run of bytes, row after row. Here a side's pitch is the length of those rows. */

static Result measure_rows(Side *side)
{
    size_t element;
    return side->array ? array_sizes(side->array, &element, &side->pitch) ?: require(side->x < side->pitch)
                       : cudaSuccess;
}

static void advance(Side *side, size_t bytes)
{
    if (side->array) {
        side->y += (side->x + bytes) / side->pitch;
        side->x = (side->x + bytes) % side->pitch;
    } else {
        side->pointer = pointer_to(address_of(side->pointer) + bytes);
    }
}

static Result copy_wrapping(Side to, Side from, size_t bytes, enum cudaMemcpyKind kind, Order order)
{
    TRY(measure_rows(&to) ?: measure_rows(&from));
    if (!to.array)
        to.pitch = from.pitch;
    if (!from.array)
        from.pitch = to.pitch;
    while (bytes) {
        size_t width = MIN(bytes, MIN(to.pitch - to.x, from.pitch - from.x));
        size_t height = width == to.pitch && width == from.pitch ? bytes / width : 1;
        TRY(copy_2d(to, from, width, height, kind, order));
        advance(&to, width * height);
        advance(&from, width * height);
        bytes -= width * height;
    }
    return cudaSuccess;
}

TRANSFER_API(cudaMemcpyToArray,
             (cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes, enum cudaMemcpyKind kind),
             need_array(to) ?: copy_wrapping(in_array(to, x, y), in_rows(from, 0), bytes, kind, order))
TRANSFER_API(cudaMemcpyFromArray,
             (void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, enum cudaMemcpyKind kind),
             need_array(from) ?: copy_wrapping(in_rows(to, 0), in_array(from, x, y), bytes, kind, order))
BLOCKING_API(cudaMemcpyArrayToArray, (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x, size_t from_y, size_t bytes, enum cudaMemcpyKind kind), need_array(to) ?: need_array(from) ?: copy_wrapping(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind, order))

/* In three dimensions, the unit is an element if either side is an array. */

static Result find_unit(cudaArray_const_t to, cudaArray_const_t from, size_t *unit)
{
    size_t other = 0, row;
    *unit = 1;
    if (to || from)
        TRY(array_sizes(to ? to : from, unit, &row));
    return to && from ? array_sizes(from, &other, &row) ?: require(other == *unit) : cudaSuccess;
}

static Side side_of(cudaArray_const_t array, struct cudaPitchedPtr rows, struct cudaPos at)
{
    return array ? (Side){array, NULL, 0, 0, at.x, at.y, at.z}
                 : (Side){NULL, rows.ptr, rows.pitch, rows.ysize, at.x, at.y, at.z};
}

Result copy_from_params(const struct cudaMemcpy3DParms *params, CUDA_MEMCPY3D *copy)
{
    TRY(require(params && !params->dstArray != !params->dstPtr.ptr && !params->srcArray != !params->srcPtr.ptr));
    Box box = {params->extent.width, params->extent.height, params->extent.depth, 1};
    TRY(find_unit(params->dstArray, params->srcArray, &box.unit));
    Side to = side_of(params->dstArray, params->dstPtr, params->dstPos);
    Side from = side_of(params->srcArray, params->srcPtr, params->srcPos);
    return describe_box(to, from, box, params->kind, copy);
}

static enum cudaMemcpyKind kind_between(CUmemorytype to, CUmemorytype from)
{
    if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (from == CU_MEMORYTYPE_HOST)
        return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

Result copy_to_params(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *params)
{
    *params = (struct cudaMemcpy3DParms){.kind = kind_between(copy->dstMemoryType, copy->srcMemoryType)};
#define SIDE(end)                                                                                                  \
    if (copy->end##MemoryType == CU_MEMORYTYPE_ARRAY)                                                              \
        params->end##Array = (cudaArray_t)copy->end##Array;                                                        \
    else                                                                                                           \
        params->end##Ptr = (struct cudaPitchedPtr){                                                                \
            copy->end##MemoryType == CU_MEMORYTYPE_HOST ? (void *)copy->end##Host : pointer_to(copy->end##Device), \
            copy->end##Pitch, 0, copy->end##Height}
    SIDE(dst);
    SIDE(src);
#undef SIDE
    size_t unit;
    TRY(find_unit(params->dstArray, params->srcArray, &unit));
    params->dstPos = (struct cudaPos){copy->dstXInBytes / unit, copy->dstY, copy->dstZ};
    params->srcPos = (struct cudaPos){copy->srcXInBytes / unit, copy->srcY, copy->srcZ};
    params->extent = (struct cudaExtent){copy->WidthInBytes / unit, copy->Height, copy->Depth};
    return cudaSuccess;
}

static Result copy_3d(const struct cudaMemcpy3DParms *params, Order order)
{
    CUDA_MEMCPY3D copy;
    return copy_from_params(params, &copy) ?: run(&copy, order);
}

TRANSFER_API(cudaMemcpy3D, (const struct cudaMemcpy3DParms *params), copy_3d(params, order))

/* Between devices. */

static Result copy_3d_peer(const struct cudaMemcpy3DPeerParms *peer, Order order)
{
    TRY(require(peer));
    struct cudaMemcpy3DParms params = {peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
                                       peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
    /* The second has contexts where the first has reserved fields. */
    union {
        CUDA_MEMCPY3D plain;
        CUDA_MEMCPY3D_PEER peer;
    } copy;
    TRY(copy_from_params(&params, &copy.plain));
    TRY(context_primary(peer->dstDevice, &copy.peer.dstContext)
            ?: context_primary(peer->srcDevice, &copy.peer.srcContext));
    return is_empty(&copy.plain) ? cudaSuccess : IN_ORDER(order, cuMemcpy3DPeer, , &copy.peer);
}

static Result copy_peer(void *to, int to_device, const void *from, int from_device, size_t bytes, Order order)
{
    CUcontext to_context, from_context;
    TRY(context_primary(to_device, &to_context) ?: context_primary(from_device, &from_context));
    return bytes ? IN_ORDER(order, cuMemcpyPeer, , address_of(to), to_context, address_of(from), from_context, bytes)
                 : cudaSuccess;
}

TRANSFER_API(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *params), copy_3d_peer(params, order))
CONTEXT_API(cudaMemcpyPeer, (void *to, int to_device, const void *from, int from_device, size_t bytes),
            copy_peer(to, to_device, from, from_device, bytes, (Order){.mode = ORDER_BLOCKING}))
CONTEXT_API(cudaMemcpyPeerAsync,
            (void *to, int to_device, const void *from, int from_device, size_t bytes, cudaStream_t stream),
            copy_peer(to, to_device, from, from_device, bytes, in_stream(stream)))

/* In batches. */

STREAM_API(cudaMemcpyBatchAsync,
           (void *const *to, const void *const *from, const size_t *sizes, size_t count,
            struct cudaMemcpyAttributes *attributes, size_t *starts, size_t attribute_count, cudaStream_t stream),
           cuMemcpyBatchAsync_v2(AS(CUdeviceptr, to), AS(CUdeviceptr, from), (size_t *)sizes, count,
                                 AS(CUmemcpyAttributes, attributes), starts, attribute_count, stream))
STREAM_API(cudaMemcpy3DBatchAsync,
           (size_t count, struct cudaMemcpy3DBatchOp *copies, unsigned long long flags, cudaStream_t stream),
           cuMemcpy3DBatchAsync_v2(count, AS(CUDA_MEMCPY3D_BATCH_OP, copies), flags, stream))
