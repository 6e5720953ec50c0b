// Arrays: their formats, and every way to copy to and from them.
#include "report.h"

static const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost,
                            across = cudaMemcpyDeviceToDevice;

static void show(const char *what, cudaChannelFormatDesc f)
{
    printf("%s: %d %d %d %d kind %d\n", what, f.x, f.y, f.z, f.w, (int)f.f);
}

static void try_format(const char *what, cudaChannelFormatDesc format)
{
    cudaArray_t array = nullptr;
    result(what, cudaMallocArray(&array, &format, 8, 8));
    if (array && cudaGetChannelDesc(&format, array) == cudaSuccess)
        show("  reads back as", format);
    cudaFreeArray(array);
}

static void formats()
{
    show("char", cudaCreateChannelDesc<signed char>());
    show("float3", cudaCreateChannelDesc<float3>());
    show("double", cudaCreateChannelDesc<double>());
    show("BC5", cudaCreateChannelDesc<cudaChannelFormatKindSignedBlockCompressed5>());
    show("BC6H", cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed6H>());
    show("NV12", cudaCreateChannelDescNV12());
    try_format("uchar4", cudaCreateChannelDesc<uchar4>());
    try_format("short2", cudaCreateChannelDesc<short2>());
    try_format("half", cudaCreateChannelDescHalf());
    try_format("three channels", cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned));
    try_format("unequal channels", cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindUnsigned));
    try_format("a gap", cudaCreateChannelDesc(8, 0, 0, 8, cudaChannelFormatKindUnsigned));
    try_format("8-bit floats", cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindFloat));
    try_format("no kind", cudaCreateChannelDesc<double>());
}

static void copies_2d()
{
    short in[24], out[24] = {};
    for (int i = 0; i < 24; i++)
        in[i] = i + 1;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
    cudaArray_t a, b, line;
    result("no width", cudaMallocArray(&a, &format, 0, 4));
    result("no format", cudaMallocArray(&a, nullptr, 4, 4));
    cudaMallocArray(&a, &format, 6, 4);
    cudaMallocArray(&b, &format, 4, 6);
    cudaMallocArray(&line, &format, 24);

    result("whole rows", cudaMemcpy2DToArray(a, 0, 0, in, 12, 12, 4, up));
    result("a window", cudaMemcpy2DFromArray(out, 6, a, 4, 1, 6, 2, down));
    values("  holds", out, 6);
    result("past the right edge", cudaMemcpy2DFromArray(out, 12, a, 4, 0, 12, 1, down));
    result("past the bottom", cudaMemcpy2DFromArray(out, 12, a, 0, 3, 12, 2, down));
    result("wider than the pitch", cudaMemcpy2DToArray(a, 0, 0, in, 4, 12, 2, up));
    result("the wrong way", cudaMemcpy2DToArray(a, 0, 0, in, 12, 12, 4, down));
    result("no array", cudaMemcpy2DToArray(nullptr, 0, 0, in, 12, 12, 4, up));

    result("a run of rows", cudaMemcpyToArray(b, 0, 0, in, sizeof in, up));
    result("a run that starts and ends within rows", cudaMemcpyToArray(a, 8, 0, in + 10, 20, up));
    result("read as a run", cudaMemcpyFromArray(out, a, 0, 0, sizeof out, cudaMemcpyDefault));
    values("  holds", out, 24);
    result("a run between arrays of other widths", cudaMemcpyArrayToArray(b, 2, 1, a, 4, 0, 22));
    result("a window between arrays", cudaMemcpy2DArrayToArray(b, 4, 4, a, 0, 2, 4, 2));
    result("read in a stream", cudaMemcpyFromArrayAsync(out, b, 0, 0, sizeof out, down));
    cudaDeviceSynchronize();
    values("  holds", out, 24);
    result("a run past the end", cudaMemcpyToArray(a, 0, 3, in, 14, up));
    result("one dimension", cudaMemcpyToArray(line, 0, 0, in, sizeof in, up));
    result("part of it", cudaMemcpy2DFromArray(out, 6, line, 10, 0, 6, 1, down));
    values("  holds", out, 3);

    char *rows;
    cudaMalloc(&rows, 100);
    result("odd pitches up", cudaMemcpy2D(rows + 1, 7, in, 5, 3, 4, up));
    result("odd pitches across", cudaMemcpy2DAsync(rows + 51, 3, rows + 1, 7, 3, 4, across));
    result("one row wider than its pitch", cudaMemcpy2D(out, 2, rows + 51, 2, 12, 1, down));
    cudaMemcpy(out, rows + 51, 12, down);
    values("  holds", (char *)out, 12);
}

static void copies_3d()
{
    int in[24], out[24] = {};
    for (int i = 0; i < 24; i++)
        in[i] = 100 + i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaArray_t volume, layers;
    result("volume", cudaMalloc3DArray(&volume, &format, make_cudaExtent(4, 3, 2)));
    result("layers of lines", cudaMalloc3DArray(&layers, &format, make_cudaExtent(4, 0, 6), cudaArrayLayered));
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(nullptr, &extent, &flags, layers);
    printf("  %zu %zu %zu flags %u\n", extent.width, extent.height, extent.depth, flags);

    cudaMemcpy3DParms fill = {};
    fill.srcPtr = make_cudaPitchedPtr(in, 16, 4, 3), fill.dstArray = volume, fill.extent = make_cudaExtent(4, 3, 2),
    fill.kind = up;
    result("fill the volume", cudaMemcpy3D(&fill));
    cudaMemcpy3DParms read = {};
    read.srcArray = volume, read.srcPos = make_cudaPos(1, 1, 0), read.extent = make_cudaExtent(2, 2, 2),
    read.kind = down;
    read.dstPtr = make_cudaPitchedPtr(out, 12, 3, 2), read.dstPos = make_cudaPos(4, 0, 0);
    result("read a corner, with x in bytes", cudaMemcpy3D(&read));
    read.dstPos.x = 1;
    result("with x in elements on both sides", cudaMemcpy3D(&read));
    values("  holds", out, 12);
    read.dstPtr.ysize = 1;
    result("slices that overlap", cudaMemcpy3D(&read));
    read.dstPtr.ysize = 2, read.dstPtr.pitch = 4;
    result("rows that overlap", cudaMemcpy3D(&read));
    read.dstPtr.pitch = 12, read.srcPtr = fill.srcPtr;
    result("two sources", cudaMemcpy3D(&read));
    fill.srcPtr.ysize = 1, fill.dstArray = layers, fill.extent = make_cudaExtent(4, 1, 6);
    result("fill the layers", cudaMemcpy3D(&fill));

    cudaMipmappedArray_t mipmap;
    result("mipmap", cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(16, 4, 0), 4));
    result("level 3", cudaGetMipmappedArrayLevel(&volume, mipmap, 3));
    cudaArrayGetInfo(nullptr, &extent, nullptr, volume);
    printf("  %zu %zu %zu\n", extent.width, extent.height, extent.depth);
    result("level 4", cudaGetMipmappedArrayLevel(&volume, mipmap, 4));
    result("free it", cudaFreeMipmappedArray(mipmap));
}

static void try_texture(const char *what, cudaChannelFormatDesc format, cudaTextureReadMode mode,
                        cudaTextureFilterMode filter, bool linear = false)
{
    cudaResourceDesc resource = {};
    if (linear) {
        resource.resType = cudaResourceTypeLinear, resource.res.linear.desc = format,
        resource.res.linear.sizeInBytes = 256;
        cudaMalloc(&resource.res.linear.devPtr, 256);
    } else {
        cudaMallocArray(&resource.res.array.array, &format, 8, 8);
    }
    cudaTextureDesc sampler = {};
    sampler.readMode = mode, sampler.filterMode = filter, sampler.addressMode[1] = cudaAddressModeBorder,
    sampler.normalizedCoords = !linear;
    cudaTextureObject_t texture = 0;
    result(what, cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    if (!texture || linear)
        return;
    cudaResourceDesc again;
    cudaGetTextureObjectResourceDesc(&again, texture);
    cudaGetTextureObjectTextureDesc(&sampler, texture);
    printf("  same array %d, read %d, filter %d, address %d, normalized %d\n",
           again.res.array.array == resource.res.array.array, sampler.readMode, sampler.filterMode,
           sampler.addressMode[1], sampler.normalizedCoords);
    cudaDestroyTextureObject(texture);
}

static void textures()
{
    cudaTextureReadMode plain = cudaReadModeElementType, scaled = cudaReadModeNormalizedFloat;
    try_texture("floats, filtered", cudaCreateChannelDesc<float>(), plain, cudaFilterModeLinear);
    try_texture("floats, normalized", cudaCreateChannelDesc<float>(), scaled, cudaFilterModePoint);
    try_texture("halves, normalized", cudaCreateChannelDescHalf(), scaled, cudaFilterModePoint);
    try_texture("bytes", cudaCreateChannelDesc<uchar4>(), plain, cudaFilterModePoint);
    try_texture("bytes, filtered", cudaCreateChannelDesc<uchar4>(), plain, cudaFilterModeLinear);
    try_texture("bytes, normalized and filtered", cudaCreateChannelDesc<uchar4>(), scaled, cudaFilterModeLinear);
    try_texture("ints, normalized", cudaCreateChannelDesc<int>(), scaled, cudaFilterModePoint);
    try_texture("linear ints, filtered", cudaCreateChannelDesc<int>(), plain, cudaFilterModeLinear, true);
    result("destroy texture 0", cudaDestroyTextureObject(0));
    result("destroy surface 0", cudaDestroySurfaceObject(0));
}

int main()
{
    formats();
    copies_2d();
    copies_3d();
    textures();
}
