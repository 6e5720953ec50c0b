#include "cpu/model.h"

#include "base/text.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>

/* The last two numbers were fitted to measurements for the H100, and are guesses for the others. */
// clang-format off
static const GpuModel models[] = {
    /*                            sm_  SMs   MHz  threads blocks KiB  fp32 fp64 tensor  L2  GiB    MHz   bits  launch load */
    {"orin",    "Jetson AGX Orin", 87,  16, 1300,   1536,   16,  164,  128,   2,  2048,  4,  64,  3200,   256,  6000, 600, true},
    {"a100",    "A100",            80, 108, 1410,   2048,   32,  164,   64,  32,  2048, 40,  80,  1593,  5120,  4000, 350, false},
    {"rtx4090", "RTX 4090",        89, 128, 2520,   1536,   24,  100,  128,   2,   512, 72,  24, 10501,   384,  3300, 250, false},
    {"h100",    "H100",            90, 132, 1980,   2048,   32,  228,  128,  64,  4096, 50,  80,  2619,  5120,  3300, 250, false},
};
// clang-format on

static bool spells(const char *given, const char *name)
{
    for (; *given; given++)
        if (isalnum((unsigned char)*given) && tolower((unsigned char)*given) != *name++)
            return false;
    return !*name;
}

const GpuModel *model_named(const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (spells(name, models[i].name))
            return &models[i];
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        text_format(&names, "%s%s", !i ? "" : i + 1 < COUNT_OF(models) ? ", " : " and ", models[i].name);
    error_set(error, ERROR_NOT_FOUND, "there is no GPU model \"%s\"; there are %s", name, text_string(&names));
    text_free(&names);
    return NULL;
}

static const GpuModel *in_force;

static void read_setting(void)
{
    const char *name = getenv(MODEL_VARIABLE);
    in_force = name ? model_named(name, NULL) : NULL;
}

const GpuModel *model_in_force(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_setting);
    return in_force;
}
