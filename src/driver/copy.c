/* Copies and fills. Every form is described as the most general one, and checked as that. */
#include "cpu/memory.h"
#include "driver/array.h"
#include "driver/capture.h"
#include "driver/observer.h"

/* A larger copy from pageable memory waits for its stream instead of being staged. */
enum { MAX_STAGED = 4 << 20 };

/* The source or the target of a copy. */
typedef struct {
    CUmemorytype type;
    CUdeviceptr address;
    CUarray array;
    size_t x, y, z, pitch, height;
} Side;

/* Where a side lies. */
typedef struct {
    char *start;
    size_t pitch, slice;
    Residence residence;
    bool is_read_only;
} Place;

typedef struct {
    size_t width, height, depth;
} Extent;

static bool holds(size_t room, size_t offset, size_t count) { return count <= room && offset <= room - count; }

static CUresult place_in_array(const Side *side, Extent extent, Place *place)
{
    TRY(object_check(side->array, OBJECT_ARRAY));
    const TextureLevel *level = &side->array->level;
    TRY(require(holds(level->row_pitch, side->x, extent.width) && holds(level->height, side->y, extent.height) &&
                    holds(level->slices, side->z, extent.depth),
                "the copy runs past the array"));
    *place = (Place){level->texels + side->z * level->slice_pitch + side->y * level->row_pitch + side->x,
                     level->row_pitch, level->slice_pitch, IN_DEVICE, false};
    return CUDA_SUCCESS;
}

/* The offset of a byte, which saturates. */
static size_t offset_of(const Place *place, size_t x, size_t y, size_t z)
{
    size_t rows, slices, offset;
    bool wraps = __builtin_mul_overflow(y, place->pitch, &rows) || __builtin_mul_overflow(z, place->slice, &slices) ||
                 __builtin_add_overflow(rows, slices, &offset) || __builtin_add_overflow(offset, x, &offset);
    return wraps ? SIZE_MAX : offset;
}

/* As with unified addressing on a GPU, what is called host memory may turn out to be any kind. */
static CUresult place_in_memory(const Side *side, Extent extent, Place *place)
{
    bool has_rows = extent.height > 1 || extent.depth > 1;
    *place = (Place){.pitch = side->pitch ? side->pitch : side->x + extent.width};
    TRY(require(side->address != 0, "an address is null"));
    TRY(require(holds(place->pitch, has_rows ? side->x : 0, extent.width), "a row is wider than the pitch"));
    TRY(require(extent.depth == 1 || !side->height || holds(side->height, side->y, extent.height),
                "a slice is too high"));
    TRY(require(
        !__builtin_mul_overflow(place->pitch, side->height ? side->height : side->y + extent.height, &place->slice),
        "a slice is too large"));

    size_t offset = offset_of(place, side->x, side->y, side->z);
    size_t span = offset_of(place, extent.width, extent.height - 1, extent.depth - 1);
    TRY(require(holds(~side->address, offset, span), "the range wraps round"));
    CUdeviceptr start = side->address + offset;
    place->start = to_pointer(start);
    if (side->type != CU_MEMORYTYPE_DEVICE && !memory_is_device(place->start)) {
        /* A range may run on from registered memory into the pageable memory around it. */
        const Region *region = region_at(start);
        if (!region ||
            (region->kind == REGION_REGISTERED && !holds(region->size, (size_t)(place->start - region->base), span)))
            return ANSWER(&place->residence, IN_PAGEABLE);
    }
    Region *region;
    CUresult found = region_find_range(start, span, &region);
    if (found != CUDA_SUCCESS)
        OBSERVE(refused, start, span);
    TRY(found);
    place->residence = region->kind & REGION_HOST ? IN_PINNED : region->kind == REGION_MANAGED ? IN_MANAGED : IN_DEVICE;
    place->is_read_only = region->kind == REGION_MAPPED && !region->writers;
    return CUDA_SUCCESS;
}

static CUresult place_side(const Side *side, Extent extent, Place *place)
{
    TRY(require(side->type >= CU_MEMORYTYPE_HOST && side->type <= CU_MEMORYTYPE_UNIFIED, "unknown type of memory"));
    return side->type == CU_MEMORYTYPE_ARRAY ? place_in_array(side, extent, place)
                                             : place_in_memory(side, extent, place);
}

/* `end` is src or dst. */
#define ADDRESS_OF(copy, end) \
    ((copy)->end##MemoryType == CU_MEMORYTYPE_HOST ? to_address((copy)->end##Host) : (copy)->end##Device)
#define SIDE_2D(copy, end)                                                                                             \
    ((Side){(copy)->end##MemoryType, ADDRESS_OF(copy, end), (copy)->end##Array, (copy)->end##XInBytes, (copy)->end##Y, \
            0, (copy)->end##Pitch, 0})
#define SIDE_3D(copy, end)                                                                                             \
    ((Side){(copy)->end##MemoryType, ADDRESS_OF(copy, end), (copy)->end##Array, (copy)->end##XInBytes, (copy)->end##Y, \
            (copy)->end##Z, (copy)->end##Pitch, (copy)->end##Height})

static CUresult aim_at(Action *action, const Place *target)
{
    action->target = target->residence;
    return require(!target->is_read_only, "the target is mapped for reading only");
}

CUresult copy_make(Action *action, const CUDA_MEMCPY3D *copy)
{
    Extent extent = {copy->WidthInBytes, copy->Height, copy->Depth};
    if (!extent.width || !extent.height || !extent.depth)
        return CUDA_SUCCESS;
    Place from, to;
    TRY(require(!copy->srcLOD && !copy->dstLOD, "a level of detail must be 0"));
    TRY(place_side(&SIDE_3D(copy, src), extent, &from));
    TRY(place_side(&SIDE_3D(copy, dst), extent, &to));
    action->transfer = (Transfer){.to = to.start,
                                  .from = from.start,
                                  .width = extent.width,
                                  .height = extent.height,
                                  .depth = extent.depth,
                                  .to_pitch = to.pitch,
                                  .to_slice = to.slice,
                                  .from_pitch = from.pitch,
                                  .from_slice = from.slice};
    action->source = from.residence;
    return aim_at(action, &to);
}

CUresult fill_make(Action *action, const CUDA_MEMSET_NODE_PARAMS_v2 *fill)
{
    unsigned size = fill->elementSize;
    TRY(require(size == 1 || size == 2 || size == 4, "an element has 1, 2 or 4 bytes"));
    if (!fill->width || !fill->height)
        return CUDA_SUCCESS;
    TRY(require(fill->dst % size == 0 && (fill->height == 1 || (fill->pitch && fill->pitch % size == 0)),
                "the elements are misaligned"));
    TRY(require(fill->width <= SIZE_MAX / size, "the range wraps round"));
    Place to;
    Extent extent = {fill->width * size, fill->height, 1};
    TRY(place_in_memory(
        &(Side){.type = CU_MEMORYTYPE_DEVICE, .address = fill->dst, .pitch = fill->height > 1 ? fill->pitch : 0},
        extent, &to));
    uint32_t mask = (uint32_t)low_bits(8 * size);
    action->transfer = (Transfer){.to = to.start,
                                  .width = extent.width,
                                  .height = extent.height,
                                  .depth = 1,
                                  .to_pitch = to.pitch,
                                  .pattern = (fill->value & mask) * (UINT32_MAX / mask)};
    return aim_at(action, &to);
}

/* ---- When a call returns ---- */

/* Copies the source into the action, so that the caller may reuse its buffer. */
static bool stage(Action *action)
{
    Transfer *transfer = &action->transfer, packing = *transfer;
    size_t slice = transfer->width * transfer->height;
    if (slice * transfer->depth > MAX_STAGED || action_reserve(action, slice * transfer->depth) != CUDA_SUCCESS) {
        action->size = 0;
        return false;
    }
    packing.to = action_bytes(action);
    packing.to_pitch = transfer->from_pitch = transfer->width;
    packing.to_slice = transfer->from_slice = slice;
    transfer_run(&packing);
    return true;
}

typedef enum { BLOCKING, ASYNCHRONOUS } Manner;

/* CUDA's rules. A blocking call waits if the host can see either side. An asynchronous one must still be done with
 * pageable memory, and with a copy from host to host, when it returns. */
static bool must_wait(Action *action, Stream *stream, Manner manner)
{
    if (manner == BLOCKING)
        return action->source != IN_DEVICE || action->target != IN_DEVICE;
    if (action->target == IN_PAGEABLE || (action->target == IN_PINNED && action->source >= IN_PINNED))
        return true;
    return action->source == IN_PAGEABLE && (queue_is_idle(stream->queue) || !stage(action));
}

static CUresult submit(const CUgraphNodeParams *description, Manner manner, CUstream handle)
{
    Stream *stream;
    Action action;
    TRY(stream_prepare(handle, description, &stream, &action));
    if (!action.transfer.width)
        return CUDA_SUCCESS;
    action.is_asynchronous = manner == ASYNCHRONOUS;
    if (manner == BLOCKING)
        TRY(capture_refuse(&stream->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    return stream_issue(stream, &action, description, !stream_captures(stream) && must_wait(&action, stream, manner));
}

/* ---- Copies ---- */

static CUresult copy(Side to, Side from, Extent extent, Manner manner, CUstream stream)
{
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEMCPY};
    node.memcpy.copyParams = (CUDA_MEMCPY3D){
        from.x,
        from.y,
        from.z,
        0,
        from.type,
        to_pointer(from.address),
        from.address,
        from.array,
        NULL,
        from.pitch,
        from.height,
        to.x,
        to.y,
        to.z,
        0,
        to.type,
        to_pointer(to.address),
        to.address,
        to.array,
        NULL,
        to.pitch,
        to.height,
        extent.width,
        extent.height,
        extent.depth,
    };
    return submit(&node, manner, stream);
}

static Side host(const void *pointer) { return (Side){.type = CU_MEMORYTYPE_HOST, .address = to_address(pointer)}; }
static Side device(CUdeviceptr address) { return (Side){.type = CU_MEMORYTYPE_DEVICE, .address = address}; }
static Side either(CUdeviceptr address) { return (Side){.type = CU_MEMORYTYPE_UNIFIED, .address = address}; }
static Side array(CUarray handle, size_t offset)
{
    return (Side){.type = CU_MEMORYTYPE_ARRAY, .array = handle, .x = offset};
}

static CUresult copy_now(Side to, Side from, size_t size)
{
    return copy(to, from, (Extent){size, 1, 1}, BLOCKING, NULL);
}

static CUresult copy_in(CUstream stream, Side to, Side from, size_t size)
{
    return copy(to, from, (Extent){size, 1, 1}, ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_now(either(to), either(from), size);
}

CUresult cpu_cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size)
{
    return copy_now(device(to), host(from), size);
}

CUresult cpu_cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t size) { return copy_now(host(to), device(from), size); }

CUresult cpu_cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_now(device(to), device(from), size);
}

CUresult cpu_cuMemcpyDtoA_v2(CUarray to, size_t offset, CUdeviceptr from, size_t size)
{
    return copy_now(array(to, offset), device(from), size);
}

CUresult cpu_cuMemcpyAtoD_v2(CUdeviceptr to, CUarray from, size_t offset, size_t size)
{
    return copy_now(device(to), array(from, offset), size);
}

CUresult cpu_cuMemcpyHtoA_v2(CUarray to, size_t offset, const void *from, size_t size)
{
    return copy_now(array(to, offset), host(from), size);
}

CUresult cpu_cuMemcpyAtoH_v2(void *to, CUarray from, size_t offset, size_t size)
{
    return copy_now(host(to), array(from, offset), size);
}

CUresult cpu_cuMemcpyAtoA_v2(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t size)
{
    return copy_now(array(to, to_offset), array(from, from_offset), size);
}

CUresult cpu_cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in(stream, either(to), either(from), size);
}

CUresult cpu_cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
    return copy_in(stream, device(to), host(from), size);
}

CUresult cpu_cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in(stream, host(to), device(from), size);
}

CUresult cpu_cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_in(stream, device(to), device(from), size);
}

CUresult cpu_cuMemcpyHtoAAsync_v2(CUarray to, size_t offset, const void *from, size_t size, CUstream stream)
{
    return copy_in(stream, array(to, offset), host(from), size);
}

CUresult cpu_cuMemcpyAtoHAsync_v2(void *to, CUarray from, size_t offset, size_t size, CUstream stream)
{
    return copy_in(stream, host(to), array(from, offset), size);
}

static CUresult copy_2d(const CUDA_MEMCPY2D *c, Manner manner, CUstream stream)
{
    TRY(require_pointer(c));
    return copy(SIDE_2D(c, dst), SIDE_2D(c, src), (Extent){c->WidthInBytes, c->Height, 1}, manner, stream);
}

CUresult cpu_cuMemcpy2D_v2(const CUDA_MEMCPY2D *params) { return copy_2d(params, BLOCKING, NULL); }
CUresult cpu_cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *params) { return copy_2d(params, BLOCKING, NULL); }
CUresult cpu_cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *params, CUstream stream)
{
    return copy_2d(params, ASYNCHRONOUS, stream);
}

static CUresult copy_3d(const CUDA_MEMCPY3D *params, Manner manner, CUstream stream)
{
    TRY(require_pointer(params));
    return submit(&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy.copyParams = *params}, manner,
                  stream);
}

CUresult cpu_cuMemcpy3D_v2(const CUDA_MEMCPY3D *params) { return copy_3d(params, BLOCKING, NULL); }
CUresult cpu_cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *params, CUstream stream)
{
    return copy_3d(params, ASYNCHRONOUS, stream);
}

/* ---- Copies between contexts ---- */

/* A blocking one is ordered with the work of both contexts. */
static CUresult copy_peers(Side to, CUcontext to_context, Side from, CUcontext from_context, Extent extent)
{
    TRY(context_find(to_context, &to_context));
    TRY(context_find(from_context, &from_context));
    queue_wait(to_context->legacy_stream->queue);
    queue_wait(from_context->legacy_stream->queue);
    TRY(copy(to, from, extent, BLOCKING, NULL));
    return cpu_cuStreamSynchronize(NULL);
}

CUresult cpu_cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size)
{
    return copy_peers(device(to), to_context, device(from), from_context, (Extent){size, 1, 1});
}

CUresult cpu_cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *c)
{
    TRY(require_pointer(c));
    return copy_peers(SIDE_3D(c, dst), c->dstContext, SIDE_3D(c, src), c->srcContext,
                      (Extent){c->WidthInBytes, c->Height, c->Depth});
}

CUresult cpu_cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                               size_t size, CUstream stream)
{
    TRY(context_find(to_context, &to_context));
    TRY(context_find(from_context, &from_context));
    return copy_in(stream, device(to), device(from), size);
}

CUresult cpu_cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *c, CUstream stream)
{
    TRY(require_pointer(c));
    return copy(SIDE_3D(c, dst), SIDE_3D(c, src), (Extent){c->WidthInBytes, c->Height, c->Depth}, ASYNCHRONOUS, stream);
}

/* ---- Batches, which are issued copy by copy ---- */

static CUresult conclude_batch(bool reads_during_call, CUstream stream)
{
    return reads_during_call ? cpu_cuStreamSynchronize(stream) : CUDA_SUCCESS;
}

CUresult cpu_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                CUmemcpyAttributes *attributes, size_t *first_uses, size_t attribute_count,
                                size_t *failed, CUstream stream)
{
    OFFER(failed, SIZE_MAX);
    TRY(require(to && from && sizes && attributes && first_uses && attribute_count && attribute_count <= count,
                "a bad batch"));
    bool reads_during_call = false;
    for (size_t i = 0; i < attribute_count; i++)
        reads_during_call |= attributes[i].srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    for (size_t i = 0; i < count; i++) {
        OFFER(failed, i);
        TRY(cpu_cuMemcpyAsync(to[i], from[i], sizes[i], stream));
    }
    OFFER(failed, SIZE_MAX);
    return conclude_batch(reads_during_call, stream);
}

CUresult cpu_cuMemcpyBatchAsync_v2(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                   CUmemcpyAttributes *attributes, size_t *first_uses, size_t attribute_count,
                                   CUstream stream)
{
    return cpu_cuMemcpyBatchAsync(to, from, sizes, count, attributes, first_uses, attribute_count, NULL, stream);
}

/* Widths are counted in the texels of an array if there is one, and else in bytes. */
static CUresult find_unit(const CUmemcpy3DOperand *operand, size_t *unit)
{
    if (operand->type == CU_MEMCPY_OPERAND_TYPE_POINTER)
        return CUDA_SUCCESS;
    TRY(require(operand->type == CU_MEMCPY_OPERAND_TYPE_ARRAY, "unknown type of operand"));
    TRY(object_check(operand->op.array.array, OBJECT_ARRAY));
    return ANSWER(unit, texel_size(operand->op.array.array->format));
}

static Side side_of(const CUmemcpy3DOperand *operand, size_t unit)
{
    if (operand->type == CU_MEMCPY_OPERAND_TYPE_POINTER)
        return (Side){.type = CU_MEMORYTYPE_UNIFIED,
                      .address = operand->op.ptr.ptr,
                      .pitch = operand->op.ptr.rowLength * unit,
                      .height = operand->op.ptr.layerHeight};
    const CUoffset3D *at = &operand->op.array.offset;
    return (Side){
        .type = CU_MEMORYTYPE_ARRAY, .array = operand->op.array.array, .x = at->x * unit, .y = at->y, .z = at->z};
}

CUresult cpu_cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failed,
                                  unsigned long long flags, CUstream stream)
{
    OFFER(failed, SIZE_MAX);
    TRY(require(copies && count && !flags, "a bad batch"));
    bool reads_during_call = false;
    for (const CUDA_MEMCPY3D_BATCH_OP *c = copies; c < copies + count; c++) {
        size_t unit = 1;
        OFFER(failed, (size_t)(c - copies));
        TRY(find_unit(&c->src, &unit));
        TRY(find_unit(&c->dst, &unit));
        TRY(copy(side_of(&c->dst, unit), side_of(&c->src, unit),
                 (Extent){c->extent.width * unit, c->extent.height, c->extent.depth}, ASYNCHRONOUS, stream));
        reads_during_call |= c->srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    }
    OFFER(failed, SIZE_MAX);
    return conclude_batch(reads_during_call, stream);
}

CUresult cpu_cuMemcpy3DBatchAsync_v2(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, unsigned long long flags,
                                     CUstream stream)
{
    return cpu_cuMemcpy3DBatchAsync(count, copies, NULL, flags, stream);
}

/* ---- Fills ---- */

static CUresult fill(CUDA_MEMSET_NODE_PARAMS_v2 params, Manner manner, CUstream stream)
{
    return submit(&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMSET, .memset = params}, manner, stream);
}

#define ROWS(pitch, width, height) ((CUDA_MEMSET_NODE_PARAMS_v2){to, pitch, value, sizeof value, width, height, NULL})

CUresult cpu_cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count)
{
    return fill(ROWS(0, count, 1), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
{
    return fill(ROWS(0, count, 1), ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemsetD2D8_v2(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height)
{
    return fill(ROWS(pitch, width, height), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                               CUstream stream)
{
    return fill(ROWS(pitch, width, height), ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemsetD16_v2(CUdeviceptr to, unsigned short value, size_t count)
{
    return fill(ROWS(0, count, 1), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream)
{
    return fill(ROWS(0, count, 1), ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemsetD2D16_v2(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height)
{
    return fill(ROWS(pitch, width, height), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                                CUstream stream)
{
    return fill(ROWS(pitch, width, height), ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemsetD32_v2(CUdeviceptr to, unsigned value, size_t count)
{
    return fill(ROWS(0, count, 1), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream)
{
    return fill(ROWS(0, count, 1), ASYNCHRONOUS, stream);
}

CUresult cpu_cuMemsetD2D32_v2(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height)
{
    return fill(ROWS(pitch, width, height), BLOCKING, NULL);
}

CUresult cpu_cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                                CUstream stream)
{
    return fill(ROWS(pitch, width, height), ASYNCHRONOUS, stream);
}
