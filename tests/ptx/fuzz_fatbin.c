/* For libFuzzer: any image is read or refused. Now and then a mutation starts afresh from a sound fat binary. */
#include "packing.h"

size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t room);

size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t room, unsigned seed)
{
    Text text = {0}, fatbin = {0};
    if (seed % 16 == 0) {
        text_format(&text, ".version 8.0\n.target sm_%u\n//%*s", seed & 16 ? 75 : 90, (int)(200 + seed % 100), "");
        fatbin = pack(text.bytes, packings[seed % COUNT_OF(packings)]);
    }
    size = fatbin.size && fatbin.size <= room ? (memcpy(bytes, fatbin.bytes, fatbin.size), fatbin.size)
                                              : LLVMFuzzerMutate(bytes, size, room);
    text_free(&text);
    text_free(&fatbin);
    return size;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    Text ptx = {0};
    image_read_ptx(bytes, size, 89, &ptx, NULL);
    text_free(&ptx);
    return 0;
}
