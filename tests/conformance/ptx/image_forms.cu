// Texture and surface instructions that CUDA C++ has no function for: queries, reductions and formatted stores.
#include "../case.h"

#define ASK(query, image) asm(query ".b32 %0, [%1];" : "=r"(*out++) : "l"(image))

__global__ void ask(cudaTextureObject_t texture, cudaSurfaceObject_t surface, u32 *out) {
  ASK("txq.width", texture);
  ASK("txq.height", texture);
  asm("txq.level.width.b32 %0, [%1], 2;" : "=r"(*out++) : "l"(texture));
  asm("txq.level.height.b32 %0, [%1], 1;" : "=r"(*out++) : "l"(texture));
  ASK("suq.width", surface);
  ASK("suq.height", surface);
  asm("{ .reg .pred p; istypep.texref p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(*out++) : "l"(texture));
}

#define REDUCE(form, x, y, value) \
  asm volatile("sured.b." form ".trap [%0, {%1, %2}], %3;" ::"l"(surface), "r"(4 * (x)), "r"(y), "r"(value))

__global__ void reduce(cudaSurfaceObject_t surface) {
  int t = threadIdx.x;
  REDUCE("add.2d.u32", t % 4, 0, t);
  REDUCE("min.2d.s32", 0, 1, 9 - t);
  REDUCE("max.2d.u32", 1, 1, t * 7 % 13);
  REDUCE("or.2d.b32", 2, 1, 1 << t % 11);
  REDUCE("and.2d.b32", 3, 1, ~(1 << t % 3));
}

__global__ void store_formatted(cudaSurfaceObject_t surface, bool floats) {
  int x = threadIdx.x, y = threadIdx.y, n = 4 * y + x;
  u32 v[4];
  for (int i = 0; i < 4; i++) v[i] = floats ? as<u32>(n * 0.25f - i) : 37 * n + i;
  asm volatile("sust.p.2d.v4.b32.trap [%0, {%1, %2}], {%3, %4, %5, %6};" ::"l"(surface), "r"(x), "r"(y), "r"(v[0]),
               "r"(v[1]), "r"(v[2]), "r"(v[3]));
}

// Four by two texels of one word each.
struct Surface {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaSurfaceObject_t object;
  u32 words[8] = {5, 5, 5, 5, 5, 5, 5, 255};
  Surface(cudaChannelFormatDesc format) {
    CHECK(cudaMallocArray(&resource.res.array.array, &format, 4, 2, cudaArraySurfaceLoadStore));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, words, 16, 16, 2, cudaMemcpyHostToDevice));
    CHECK(cudaCreateSurfaceObject(&object, &resource));
  }
  void show(const char *label) {
    SYNC();
    CHECK(cudaMemcpy2DFromArray(words, 16, resource.res.array.array, 0, 0, 16, 2, cudaMemcpyDeviceToHost));
    printf("%s:", label);
    for (u32 word : words) printf(" %08x", word);
    printf("\n");
  }
};

int main() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<u32>();
  cudaResourceDesc levels = {cudaResourceTypeMipmappedArray};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  sampling.normalizedCoords = 1, sampling.maxMipmapLevelClamp = 2;
  CHECK(cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &format, make_cudaExtent(20, 12, 0), 3));
  CHECK(cudaCreateTextureObject(&texture, &levels, &sampling, nullptr));

  Surface words(format), bytes(cudaCreateChannelDesc<uchar4>()), halves(cudaCreateChannelDescHalf2());
  Buf<u32> answers(7);
  ask<<<1, 1>>>(texture, words.object, answers.d);
  answers.down();
  for (int i = 0; i < 7; i++) printf("%u%c", answers.h[i], i == 6 ? '\n' : ' ');

  reduce<<<1, 40>>>(words.object);
  words.show("sured");
  store_formatted<<<1, dim3(4, 2)>>>(words.object, false);
  words.show("sust.p to u32");
  store_formatted<<<1, dim3(4, 2)>>>(bytes.object, false);
  bytes.show("sust.p to u8x4");
  store_formatted<<<1, dim3(4, 2)>>>(halves.object, true);
  halves.show("sust.p to f16x2");
}
