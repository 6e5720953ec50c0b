/* Copies, pools, arrays, and several devices. */
#include "fixture.h"

enum { SIDE = 80, VOLUME = SIDE * SIDE * SIDE };

static size_t random_below(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}

/* Boxes of all sizes, so that both the inline and the shared copy run, between every pair of kinds of memory. */
static void random_boxes_match_a_plain_loop(void **state)
{
    static unsigned char source[VOLUME], expected[VOLUME], result[VOLUME], pageable[2][VOLUME];
    CUdeviceptr memory[2];
    CUarray arrays[2];
    uint64_t seed = 1;
    for (int i = 0; i < 2; i++) {
        OK(cuMemAlloc(&memory[i], VOLUME));
        OK(cuArray3DCreate(&arrays[i], &(CUDA_ARRAY3D_DESCRIPTOR){SIDE, SIDE, SIDE, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0}));
    }
    for (size_t i = 0; i < VOLUME; i++)
        source[i] = (unsigned char)(1 + random_below(&seed, 255));

    const CUDA_MEMCPY3D whole = {.srcPitch = SIDE,
                                 .srcHeight = SIDE,
                                 .dstPitch = SIDE,
                                 .dstHeight = SIDE,
                                 .WidthInBytes = SIDE,
                                 .Height = SIDE,
                                 .Depth = SIDE};
#define PLACE(copy, end, type, i, host)                                                          \
    ((copy).end##MemoryType = (type), (copy).end##Host = (host), (copy).end##Device = memory[i], \
     (copy).end##Array = arrays[i])
    for (int round = 0; round < 90; round++) {
        CUmemorytype from = 1 + round % 3, to = 1 + round / 3 % 3;
        CUDA_MEMCPY3D fill = whole, clear = whole, box = whole, back = whole;
        memset(expected, 0, VOLUME);
        PLACE(fill, src, CU_MEMORYTYPE_HOST, 0, source), PLACE(fill, dst, from, 0, pageable[0]);
        PLACE(clear, src, CU_MEMORYTYPE_HOST, 0, expected), PLACE(clear, dst, to, 1, pageable[1]);
        PLACE(box, src, from, 0, pageable[0]), PLACE(box, dst, to, 1, pageable[1]);
        PLACE(back, src, to, 1, pageable[1]), PLACE(back, dst, CU_MEMORYTYPE_HOST, 0, result);
        size_t *axes[3][3] = {{&box.WidthInBytes, &box.srcXInBytes, &box.dstXInBytes},
                              {&box.Height, &box.srcY, &box.dstY},
                              {&box.Depth, &box.srcZ, &box.dstZ}};
        for (int axis = 0; axis < 3; axis++) {
            size_t extent = *axes[axis][0] = 1 + random_below(&seed, SIDE);
            *axes[axis][1] = random_below(&seed, SIDE - extent + 1);
            *axes[axis][2] = random_below(&seed, SIDE - extent + 1);
        }
        OK(cuMemcpy3D(&fill));
        OK(cuMemcpy3D(&clear));
        OK(round % 2 ? cuMemcpy3DAsync(&box, NULL) : cuMemcpy3D(&box));
        OK(cuMemcpy3D(&back));
        for (size_t z = 0; z < box.Depth; z++)
            for (size_t y = 0; y < box.Height; y++)
                memcpy(&expected[((box.dstZ + z) * SIDE + box.dstY + y) * SIDE + box.dstXInBytes],
                       &source[((box.srcZ + z) * SIDE + box.srcY + y) * SIDE + box.srcXInBytes], box.WidthInBytes);
        assert_int_equal(memcmp(result, expected, VOLUME), 0);

        box.dstZ = SIDE - box.Depth + 1;
        if (to != CU_MEMORYTYPE_HOST)
            FAILS(INVALID_VALUE, cuMemcpy3D(&box));
    }
}

static void a_pageable_source_may_be_reused_at_once(void **state)
{
    atomic_bool gate = false;
    CUdeviceptr memory;
    unsigned values[1000] = {[999] = 5};
    OK(cuMemAlloc(&memory, sizeof values));
    OK(cuLaunchHostFunc(NULL, hold, &gate));
    OK(cuMemcpyHtoDAsync(memory, values, sizeof values, NULL));
    values[999] = 6;
    gate = true;
    assert_int_equal(read_number(memory + 4 * 999), 5);
}

static void sizes_that_wrap_round_are_refused(void **state)
{
    CUdeviceptr number = new_number(), address;
    size_t pitch;
    FAILS(INVALID_VALUE, cuMemsetD32(number, 0, SIZE_MAX / 4 + 2));
    FAILS(INVALID_VALUE, cuMemsetD2D8(number, SIZE_MAX / 2 + 1, 0, 1, 3));
    FAILS(INVALID_VALUE, cuMemcpyDtoD(number, number + 4, SIZE_MAX));
    FAILS(OUT_OF_MEMORY, cuMemAllocPitch(&address, &pitch, 512, SIZE_MAX / 512 + 2, 4));
}

static void a_stream_reuses_a_block_whose_free_is_queued(void **state)
{
    atomic_bool gate = false;
    CUstream stream = new_stream(0), other = new_stream(0);
    CUdeviceptr first, elsewhere, second;
    OK(cuLaunchHostFunc(stream, hold, &gate));
    OK(cuMemAllocAsync(&first, 4, stream));
    OK(cuMemFreeAsync(first, stream));
    OK(cuMemAllocAsync(&elsewhere, 4, other));
    OK(cuMemAllocAsync(&second, 4, stream));
    OK(cuMemsetD32Async(second, 9, 1, stream));
    gate = true;
    assert_true(elsewhere != first && second == first);
    assert_int_equal(read_number(second), 9);
    OK(cuMemFree(second));
    FAILS(INVALID_VALUE, cuMemsetD32(second, 0, 1));
}

static void a_mapping_for_reading_is_not_written(void **state)
{
    enum { SIZE = 2 << 20 };
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr views;
    OK(cuMemCreate(&handle, SIZE, &properties, 0));
    OK(cuMemAddressReserve(&views, 2 * SIZE, 0, 0, 0));
    OK(cuMemMap(views, SIZE, 0, handle, 0));
    OK(cuMemMap(views + SIZE, SIZE, 0, handle, 0));
    OK(cuMemSetAccess(views, SIZE, &(CUmemAccessDesc){properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ}, 1));
    OK(cuMemSetAccess(views + SIZE, SIZE, &(CUmemAccessDesc){properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
                      1));
    FAILS(INVALID_VALUE, cuMemsetD32(views, 1, 1));
    OK(cuMemsetD32(views + SIZE, 8, 1));
    assert_int_equal(read_number(views), 8);
}

static void mipmaps_halve_down_to_one_texel(void **state)
{
    CUmipmappedArray mipmap;
    CUarray level;
    CUDA_ARRAY3D_DESCRIPTOR shape = {20, 5, 3, CU_AD_FORMAT_HALF, 2, CUDA_ARRAY3D_LAYERED};
    OK(cuMipmappedArrayCreate(&mipmap, &shape, 99));
    OK(cuMipmappedArrayGetLevel(&level, mipmap, 3));
    OK(cuArray3DGetDescriptor(&shape, level));
    assert_true(shape.Width == 2 && shape.Height == 1 && shape.Depth == 3);
    OK(cuMipmappedArrayGetLevel(&level, mipmap, 4));
    FAILS(INVALID_VALUE, cuMipmappedArrayGetLevel(&level, mipmap, 5));
    OK(cuMipmappedArrayDestroy(mipmap));
}

static void variables_hold_their_initialisers(void **state)
{
    CUdeviceptr counter, holder, held;
    OK(cuModuleGetGlobal(&counter, NULL, module, "counter"));
    OK(cuModuleGetGlobal(&holder, NULL, module, "counter_address"));
    OK(cuMemcpyDtoH(&held, holder, sizeof held));
    assert_true(held == counter);
    assert_int_equal(read_number(counter), 7);
}

static void devices_share_memory_and_events(void **state)
{
    CUcontext peer;
    CUevent event;
    CUdeviceptr here = new_number();
    int device;
    atomic_bool gate = false;
    OK(cuEventCreate(&event, 0));
    OK(cuLaunchHostFunc(NULL, hold, &gate));
    OK(launch(append, NULL, here, 4));
    OK(cuEventRecord(event, NULL));

    OK(cuCtxCreate(&peer, 0, 1));
    CUdeviceptr there = new_number();
    OK(cuPointerGetAttribute(&device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, there));
    assert_int_equal(device, 1);
    OK(cuCtxEnablePeerAccess(context, 0));
    FAILS(PEER_ACCESS_ALREADY_ENABLED, cuCtxEnablePeerAccess(context, 0));
    OK(cuStreamWaitEvent(NULL, event, 0));
    OK(cuMemcpyPeerAsync(there, peer, here, context, 4, NULL));
    gate = true;
    assert_int_equal(read_number(there), 4);
    OK(cuCtxDestroy(peer));
}

static void handles_that_outlive_their_context_are_refused(void **state)
{
    CUcontext brief;
    CUevent event;
    CUmodule loaded;
    CUfunction function;
    OK(cuCtxCreate(&brief, NULL, 0, 0));
    CUstream stream = new_stream(0);
    CUdeviceptr number = new_number();
    OK(cuEventCreate(&event, 0));
    OK(cuModuleLoadData(&loaded, KERNELS));
    OK(cuModuleGetFunction(&function, loaded, "nothing"));
    OK(cuCtxDestroy(brief));
    FAILS(INVALID_HANDLE, cuStreamSynchronize(stream));
    FAILS(INVALID_HANDLE, cuEventDestroy(event));
    FAILS(INVALID_HANDLE, launch(function, NULL, 0, 0));
    FAILS(INVALID_HANDLE, cuModuleUnload(loaded));
    FAILS(INVALID_VALUE, cuMemFree(number));
}

int main(void)
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    setenv("HEDDLE_CPU_DEVICES", "2", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_boxes_match_a_plain_loop),
        cmocka_unit_test(a_pageable_source_may_be_reused_at_once),
        cmocka_unit_test(sizes_that_wrap_round_are_refused),
        cmocka_unit_test(a_stream_reuses_a_block_whose_free_is_queued),
        cmocka_unit_test(a_mapping_for_reading_is_not_written),
        cmocka_unit_test(mipmaps_halve_down_to_one_texel),
        cmocka_unit_test(variables_hold_their_initialisers),
        cmocka_unit_test(devices_share_memory_and_events),
        cmocka_unit_test(handles_that_outlive_their_context_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
