// Samples every kind of texture and surface at seeded coordinates, and compares with what an H200 gave, which is in
// texture_sampling.recorded. With an argument N, it prints N samples of each case in that format instead.
#include <fstream>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <vector>

typedef unsigned long long Handle;

#define CHECK(call)                                                     \
    do {                                                                \
        if (cudaError_t error = (call)) {                               \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(error)); \
            exit(1);                                                    \
        }                                                               \
    } while (0)

static unsigned random_word(unsigned i, unsigned salt)
{
    unsigned long long x = ((unsigned long long)salt << 32 | i) + 0x9e3779b97f4a7c15ull;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
    x = (x ^ x >> 27) * 0x94d049bb133111ebull;
    return (x ^ x >> 31) >> 32;
}

static float random_in(unsigned i, unsigned salt, double low, double high)
{
    return low + (high - low) * (random_word(i, salt) >> 8) / (1 << 24);
}

// ---- What a thread does ----

struct Point {
    float x, y, z, level;
    float4 dx, dy;
    int layer, i, j, k;
};

__device__ float4 raw(uint4 v)
{
    return make_float4(__uint_as_float(v.x), __uint_as_float(v.y), __uint_as_float(v.z), __uint_as_float(v.w));
}
__device__ float4 raw(unsigned x, unsigned y = 0) { return raw(make_uint4(x, y, 0, 0)); }
__device__ float2 xy(float4 v) { return make_float2(v.x, v.y); }

#define ACCESS(name, ...)                                                         \
    __global__ void name(Handle t, const Point *points, float4 *results)          \
    {                                                                             \
        [[maybe_unused]] Point p = points[blockIdx.x * blockDim.x + threadIdx.x]; \
        float4 v = {};                                                            \
        __VA_ARGS__;                                                              \
        results[blockIdx.x * blockDim.x + threadIdx.x] = v;                       \
    }
#define TEX(text, ...) asm(text : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(t), __VA_ARGS__)
#define QUERY(text, to) asm(text ".b32 %0, [%1];" : "=f"(to) : "l"(t))

ACCESS(fetch, v = tex1Dfetch<float4>(t, p.i))
ACCESS(line, v = tex1D<float4>(t, p.x))
ACCESS(plane, v = tex2D<float4>(t, p.x, p.y))
ACCESS(plane_of_integers, v = raw(tex2D<uint4>(t, p.x, p.y)))
ACCESS(volume, v = tex3D<float4>(t, p.x, p.y, p.z))
ACCESS(lines, v = tex1DLayered<float4>(t, p.x, p.layer))
ACCESS(planes, v = tex2DLayered<float4>(t, p.x, p.y, p.layer))
ACCESS(cube, v = texCubemap<float4>(t, p.x, p.y, p.z))
ACCESS(cubes, v = texCubemapLayered<float4>(t, p.x, p.y, p.z, p.layer))
ACCESS(line_level, v = tex1DLod<float4>(t, p.x, p.level))
ACCESS(plane_level, v = tex2DLod<float4>(t, p.x, p.y, p.level))
ACCESS(volume_level, v = tex3DLod<float4>(t, p.x, p.y, p.z, p.level))
ACCESS(planes_level, v = tex2DLayeredLod<float4>(t, p.x, p.y, p.layer, p.level))
ACCESS(cube_level, v = texCubemapLod<float4>(t, p.x, p.y, p.z, p.level))
ACCESS(line_gradient, v = tex1DGrad<float4>(t, p.x, p.dx.x, p.dy.x))
ACCESS(plane_gradient, v = tex2DGrad<float4>(t, p.x, p.y, xy(p.dx), xy(p.dy)))
ACCESS(volume_gradient, v = tex3DGrad<float4>(t, p.x, p.y, p.z, p.dx, p.dy))
ACCESS(cube_gradient, v = texCubemapGrad<float4>(t, p.x, p.y, p.z, p.dx, p.dy))
ACCESS(gather, v = tex2Dgather<float4>(t, p.x, p.y, threadIdx.x % 4))
ACCESS(gather_cube, TEX("tld4.g.cube.v4.f32.f32 {%0,%1,%2,%3}, [%4, {%5,%6,%7,%7}];", "f"(p.x), "f"(p.y), "f"(p.z)))
ACCESS(plane_offset,
       TEX("tex.2d.v4.f32.f32 {%0,%1,%2,%3}, [%4, {%5,%6}], {%7,%8};", "f"(p.x), "f"(p.y), "r"(3), "r"(-2)))
ACCESS(plane_by_index, TEX("tex.2d.v4.f32.s32 {%0,%1,%2,%3}, [%4, {%5,%6}];", "r"(p.i), "r"(p.j)))
ACCESS(plane_compared, TEX("tex.2d.v4.f32.f32 {%0,%1,%2,%3}, [%4, {%5,%6}], %7;", "f"(p.x), "f"(p.y), "f"(p.z)))
ACCESS(plane_of_halves, unsigned a, b;
       asm("tex.2d.v2.f16x2.f32 {%0,%1}, [%2, {%3,%4}];" : "=r"(a), "=r"(b) : "l"(t), "f"(p.x), "f"(p.y));
       v = raw(a, b))
ACCESS(surface_sizes, QUERY("suq.width", v.x); QUERY("suq.height", v.y); QUERY("suq.depth", v.z))
ACCESS(read_bytes, v = raw(surf2Dread<unsigned char>(t, p.i, p.j, cudaBoundaryModeClamp),
                           surf2Dread<unsigned char>(t, p.i, p.j, cudaBoundaryModeZero)))
ACCESS(read_wide, uint2 a = surf2Dread<uint2>(t, p.i * 8, p.j, cudaBoundaryModeClamp),
       b = surf2Dread<uint2>(t, p.i * 8, p.j, cudaBoundaryModeZero);
       v = raw(make_uint4(a.x, a.y, b.x, b.y)))
ACCESS(read_lines, v = raw(surf1DLayeredread<unsigned>(t, p.i * 4, p.layer, cudaBoundaryModeClamp),
                           surf1DLayeredread<unsigned>(t, p.i * 4, p.layer, cudaBoundaryModeZero)))
ACCESS(read_cubes, v = raw(surfCubemapLayeredread<unsigned>(t, p.i * 4, p.j, p.k, cudaBoundaryModeZero)))

typedef void (*Access)(Handle, const Point *, float4 *);

// ---- Textures ----

struct Format {
    int channels, bits;
    cudaChannelFormatKind kind;
};
static const Format float_1 = {1, 32, cudaChannelFormatKindFloat}, float_2 = {2, 32, cudaChannelFormatKindFloat},
                    float_4 = {4, 32, cudaChannelFormatKindFloat}, half_2 = {2, 16, cudaChannelFormatKindFloat},
                    uchar_4 = {4, 8, cudaChannelFormatKindUnsigned}, char_2 = {2, 8, cudaChannelFormatKindSigned},
                    ushort_1 = {1, 16, cudaChannelFormatKindUnsigned}, short_4 = {4, 16, cudaChannelFormatKindSigned},
                    uint_1 = {1, 32, cudaChannelFormatKindUnsigned};

struct Case {
    Format format = float_4;
    unsigned width = 11, height = 7, depth = 0, flags = 0, levels = 0;
    cudaResourceType type = cudaResourceTypeArray;
    cudaTextureDesc sampler = {};
    bool surface = false;
    double low = -1, high = 2; // Of the coordinates, in sizes of the texture.
    double tolerance = 0;      // Texels lie within [-1, 1]. 0 compares bits.
    std::function<float(unsigned level, unsigned index)> texel;

    Case() { address(cudaAddressModeClamp); }
    Case &of(Format f) { return format = f, *this; }
    Case &size(unsigned w, unsigned h, unsigned d = 0, unsigned f = 0)
    {
        return width = w, height = h, depth = d, flags = f, *this;
    }
    Case &in(cudaResourceType t) { return type = t, *this; }
    Case &address(cudaTextureAddressMode mode)
    {
        for (cudaTextureAddressMode &m : sampler.addressMode)
            m = mode;
        return *this;
    }
    Case &within(double t) { return tolerance = t, *this; }
    Case &linear() { return sampler.filterMode = cudaFilterModeLinear, within(1e-6); }
    Case &normalized() { return sampler.normalizedCoords = 1, *this; }
    Case &as_float() { return sampler.readMode = cudaReadModeNormalizedFloat, *this; }
    Case &between(double l, double h) { return low = l, high = h, *this; }
    Case &cube(unsigned layers = 0)
    {
        return size(8, 8, layers ? 6 * layers : 6, cudaArrayCubemap | (layers ? cudaArrayLayered : 0))
            .normalized()
            .between(-1, 1);
    }
    Case &mipmapped(unsigned count, bool blend)
    {
        levels = count;
        sampler.maxMipmapLevelClamp = count - 1;
        sampler.mipmapFilterMode = blend ? cudaFilterModeLinear : cudaFilterModePoint;
        return in(cudaResourceTypeMipmappedArray).normalized().within(blend ? 1e-6 : tolerance);
    }
    // Each texel holds its level, so a sample shows the level of detail.
    Case &showing_level()
    {
        return texel = [](unsigned level, unsigned) { return level / 8.f; }, *this;
    }
    // Each of four texels has a channel to itself, so a sample shows their weights.
    Case &showing_weights(unsigned first = 0)
    {
        texel = [=](unsigned, unsigned i) { return float(i / 4 == first + i % 4); };
        return linear().between(0.25, 0.75);
    }
    Case &with(std::function<void(Case &)> change) { return change(*this), *this; }
};

static std::vector<unsigned> texels(const Case &c, unsigned level, size_t bytes)
{
    std::vector<unsigned> words(bytes / 4 + 1);
    for (unsigned i = 0; i < words.size(); i++) {
        float value = c.texel ? c.texel(level, i) : random_in(i, 100 + level, -1, 1);
        words[i] = random_word(i, 100 + level);
        if (c.format.kind == cudaChannelFormatKindFloat && c.format.bits == 32)
            memcpy(&words[i], &value, sizeof value);
        else if (c.format.kind == cudaChannelFormatKindFloat)
            words[i] &= i % 8 ? 0xbbffbbff : 0x83ff83ff;
    }
    return words;
}

static void fill(const Case &c, cudaArray_t array, unsigned level)
{
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(max(c.width >> level, 1u), max(c.height >> level, 1u),
                                  max(c.flags ? c.depth : c.depth >> level, 1u));
    size_t row = copy.extent.width * c.format.channels * c.format.bits / 8;
    std::vector<unsigned> words = texels(c, level, row * copy.extent.height * copy.extent.depth);
    copy.srcPtr = make_cudaPitchedPtr(words.data(), row, copy.extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
}

static cudaError_t create(const Case &c, Handle *handle)
{
    const Format &f = c.format;
    cudaChannelFormatDesc format = {f.bits, f.channels > 1 ? f.bits : 0, f.channels > 2 ? f.bits : 0,
                                    f.channels > 2 ? f.bits : 0, f.kind};
    cudaExtent extent = make_cudaExtent(c.width, c.height, c.depth);
    cudaResourceDesc resource = {};
    resource.resType = c.type;
    if (c.type == cudaResourceTypeArray) {
        CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent,
                                c.flags | (c.surface ? cudaArraySurfaceLoadStore : 0)));
        fill(c, resource.res.array.array, 0);
    } else if (c.type == cudaResourceTypeMipmappedArray) {
        CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, c.levels, c.flags));
        for (unsigned level = 0; level < c.levels; level++) {
            cudaArray_t array;
            CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
            fill(c, array, level);
        }
    } else {
        const size_t pitch = 512, bytes = pitch * c.height;
        void *memory;
        CHECK(cudaMalloc(&memory, bytes));
        CHECK(cudaMemcpy(memory, texels(c, 0, bytes).data(), bytes, cudaMemcpyHostToDevice));
        if (c.type == cudaResourceTypeLinear)
            resource.res.linear = {memory, format, size_t(c.width * f.channels * f.bits / 8)};
        else
            resource.res.pitch2D = {memory, format, c.width, c.height, pitch};
    }
    return c.surface ? cudaCreateSurfaceObject(handle, &resource)
                     : cudaCreateTextureObject(handle, &resource, &c.sampler, nullptr);
}

static Point point(const Case &c, unsigned n)
{
    auto along = [&](unsigned salt, unsigned size) {
        double scale = c.sampler.normalizedCoords ? 1 : max(size, 1u);
        return random_in(n, salt, c.low * scale, c.high * scale);
    };
    auto slope = [&](unsigned salt) { return ldexpf(random_in(n, salt, -1, 1), -int(random_word(n, 5) % 6)); };
    auto index = [&](unsigned salt, unsigned size) { return int(random_word(n, salt) % (size + 4)) - 2; };
    return {along(1, c.width),
            along(2, c.height),
            along(3, c.depth),
            random_in(n, 4, -1, 6),
            make_float4(slope(6), slope(7), slope(8), 0),
            make_float4(slope(9), slope(10), slope(11), 0),
            index(12, 3),
            index(13, c.width),
            index(14, c.height),
            index(15, c.depth)};
}

// ---- Recording and comparing ----

static std::map<std::string, std::string> recorded;
static unsigned samples;
static int failures;

static void compare(const std::string &name, const Case &c, const std::vector<float> &values)
{
    std::istringstream words(recorded.at(name));
    unsigned wanted, got, at = 0, wrong = 0;
    for (float expected; words >> std::hex >> wanted; at++) {
        memcpy(&expected, &wanted, sizeof wanted);
        memcpy(&got, &values[at], sizeof got);
        if (got != wanted && !(c.tolerance && fabs(values[at] - expected) <= c.tolerance) && !wrong++)
            printf("%s: sample %u, channel %u is %g (%x), not %g (%x)\n", name.c_str(), at / 4, at % 4, values[at], got,
                   expected, wanted);
    }
    failures += wrong || !at;
}

static void run(const std::string &name, Access access, const Case &c)
{
    Handle handle;
    CHECK(create(c, &handle));
    std::vector<Point> points;
    for (unsigned n = 0; n < samples; n++)
        points.push_back(point(c, n));
    std::vector<float> values(4 * samples);
    Point *device_points;
    float4 *results;
    CHECK(cudaMalloc(&device_points, samples * sizeof(Point)));
    CHECK(cudaMalloc(&results, samples * sizeof(float4)));
    CHECK(cudaMemcpy(device_points, points.data(), samples * sizeof(Point), cudaMemcpyHostToDevice));
    access<<<1, samples>>>(handle, device_points, results);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values.data(), results, samples * sizeof(float4), cudaMemcpyDeviceToHost));
    if (!recorded.empty())
        return compare(name, c, values);
    printf("%s:", name.c_str());
    for (float &value : values) {
        unsigned word;
        memcpy(&word, &value, sizeof word);
        printf(" %x", word);
    }
    printf("\n");
}

static void addressing()
{
    const char *names[] = {"wrap", "clamp", "mirror", "border"};
    for (int mode = 0; mode < 4; mode++)
        for (int variant = 0; variant < 4; variant++) {
            Case c = Case().address(cudaTextureAddressMode(mode));
            for (int i = 0; i < 4; i++)
                c.sampler.borderColor[i] = 0.25f * (i + 1);
            std::string name = names[mode];
            if (variant & 1)
                c.normalized(), name += " normalized";
            if (variant & 2)
                c.linear(), name += " linear";
            run("1D " + name, line, Case(c).size(11, 0));
            run("2D " + name, plane, c);
            run("3D " + name, volume, Case(c).size(11, 7, 5).between(-0.25, 1.25));
            run("offset " + name, plane_offset, c);
            run("by index " + name, plane_by_index, c);
            run("gather " + name, gather, Case(c).size(11, 7, 0, cudaArrayTextureGather));
        }
    run("far", plane, Case().between(-1e12, 1e12).linear());
    run("far wrap", plane, Case().size(8, 8).between(-1000, 1000).normalized().address(cudaAddressModeWrap).linear());
    run("wide normalized", line, Case().of(float_1).size(10007, 0).between(0, 1).normalized().linear().within(8e-3));
    run("wide", line, Case().of(float_1).size(10007, 0).between(0, 1).linear());
    run("linear memory", fetch, Case().of(float_2).in(cudaResourceTypeLinear));
    run("linear memory of bytes", fetch, Case().of(uchar_4).as_float().in(cudaResourceTypeLinear));
    run("pitched", plane, Case().in(cudaResourceTypePitch2D).linear());
    run("1D layers", lines, Case().size(11, 0, 3, cudaArrayLayered).linear());
    run("2D layers", planes, Case().size(11, 7, 3, cudaArrayLayered));
    run("2D layers border", planes,
        Case().size(11, 7, 3, cudaArrayLayered).address(cudaAddressModeBorder).between(0, 1));
    run("1D weights", line, Case().size(2, 0).showing_weights());
    run("2D weights", plane, Case().size(2, 2).showing_weights());
    run("3D weights near", volume, Case().size(2, 2, 2).showing_weights());
    run("3D weights far", volume, Case().size(2, 2, 2).showing_weights(4));
}

static void formats()
{
    const std::pair<std::string, Format> small[] = {
        {"uchar4", uchar_4}, {"char2", char_2}, {"ushort", ushort_1}, {"short4", short_4}};
    auto bordered = [](Case &c) {
        const float colour[] = {-0.6f, 0.099999964f, 0.79999995f, 1.4999999f}; // Integer textures take their bits.
        memcpy(c.sampler.borderColor, colour, sizeof colour);
        c.address(cudaAddressModeBorder);
    };
    for (const auto &format : small) {
        Case c = Case().of(format.second).between(-0.1, 1.1);
        run(format.first, plane_of_integers, c);
        run(format.first + " border", plane_of_integers, Case(c).with(bordered));
        run(format.first + " as float", plane, c.as_float());
        run(format.first + " as float border", plane, Case(c).with(bordered));
        run(format.first + " linear", plane, c.linear().within(4e-5));
    }
    run("uint border", plane_of_integers, Case().of(uint_1).with(bordered));
    run("float border", plane, Case().of(float_1).with(bordered));
    run("half2", plane, Case().of(half_2).between(0, 1));
    run("half2 linear", plane, Case().of(half_2).between(0, 1).linear().within(3e-4));
    run("sRGB", plane,
        Case().of(uchar_4).between(0, 1).as_float().within(4e-3).with([](Case &c) { c.sampler.sRGB = 1; }));
    run("to halves", plane_of_halves, Case());
    run("compared", plane_compared, Case().between(-1, 1).normalized());
}

static void cube_maps()
{
    auto seamless = [](Case &c) { c.sampler.seamlessCubemap = 1; };
    run("cube", cube, Case().cube());
    run("cube linear", cube, Case().cube().linear());
    run("cube wrap", cube, Case().cube().linear().address(cudaAddressModeWrap));
    run("cube seamless", cube, Case().cube().linear().with(seamless));
    run("cube layers", cubes, Case().cube(3));
    run("cube gather", gather_cube, Case().cube());
}

static void mipmaps()
{
    for (bool blend : {false, true}) {
        std::string name = blend ? " blended" : " nearest";
        Case c = Case().size(32, 20).mipmapped(5, blend).between(0, 1);
        c.sampler.disableTrilinearOptimization = 1;
        run("1D level" + name, line_level, Case(c).size(37, 0));
        run("2D level" + name, plane_level, c);
        run("2D level linear" + name, plane_level, Case(c).linear());
        run("3D level" + name, volume_level, Case(c).size(32, 20, 6));
        run("layers level" + name, planes_level, Case(c).size(32, 20, 3, cudaArrayLayered));
        run("cube level" + name, cube_level, Case(c).cube().mipmapped(4, blend));
        c.showing_level();
        run("level" + name, plane_level, c);
        run("level optimized" + name, plane_level,
            Case(c).with([](Case &c) { c.sampler.disableTrilinearOptimization = 0; }));
        auto limited = [](Case &c) {
            c.sampler.mipmapLevelBias = 0.75f;
            c.sampler.minMipmapLevelClamp = 0.25f;
            c.sampler.maxMipmapLevelClamp = 3.25f;
        };
        run("level biased" + name, plane_level, Case(c).with(limited));
        run("no level biased" + name, plane, Case(c).with(limited));
        c.within(1e-3); // Two steps of a level's fraction.
        run("1D gradient" + name, line_gradient, Case(c).size(32, 0));
        run("2D gradient" + name, plane_gradient, c);
        run("2D gradient biased" + name, plane_gradient, Case(c).with(limited));
        run("2D gradient optimized" + name, plane_gradient,
            Case(c).with([](Case &c) { c.sampler.disableTrilinearOptimization = 0; }));
        run("3D gradient" + name, volume_gradient, Case(c).size(32, 20, 16));
        // Only roughly: within two levels.
        run("cube gradient" + name, cube_gradient, Case(c).cube().mipmapped(4, blend).within(0.25));
    }
    run("level unnormalized", plane_level,
        Case().size(32, 20).mipmapped(5, false).between(0, 1).with([](Case &c) { c.sampler.normalizedCoords = 0; }));
    run("level of a plain array", plane_level, Case());
}

static void surfaces()
{
    auto surface = [](Case &c) { c.surface = true; };
    run("surface sizes", surface_sizes, Case().size(11, 7, 5).with(surface));
    run("surface bytes", read_bytes, Case().of(uchar_4).with(surface));
    run("surface wide", read_wide, Case().of(uint_1).with(surface));
    run("surface lines", read_lines, Case().of(uint_1).size(11, 0, 3, cudaArrayLayered).with(surface));
    run("surface cubes", read_cubes, Case().of(uint_1).cube(2).with(surface));
}

int main(int argc, char **argv)
{
    samples = argc > 1 ? atoi(argv[1]) : 32;
    std::string source = __FILE__;
    std::ifstream file(source.substr(0, source.rfind('.')) + ".recorded");
    for (std::string name, words; argc == 1 && getline(file, name, ':') && getline(file, words);)
        recorded[name] = words;
    if (argc == 1 && recorded.empty())
        return puts("the recorded samples are missing"), 1;
    addressing();
    formats();
    cube_maps();
    mipmaps();
    surfaces();
    return failures != 0;
}
