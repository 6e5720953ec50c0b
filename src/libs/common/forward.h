/* Passing calls on to NVIDIA's libraries. */
#pragma once
#include <stdbool.h>

/* NVIDIA's library for dlsym, or NULL. Whatever it calls in other libraries is NVIDIA's too. */
void *forward_open(const char *soname);

/* The first name that the program or one of its libraries imports, and that `matches`; or NULL. */
const char *forward_find_import(bool (*matches)(const char *name));

/* Defined in exports.c: a function of NVIDIA's library, if this library has passed its calls on to that. */
void *forward_function(const char *name);
#define FORWARD_TO_VENDOR(name, ...)             \
    ({                                           \
        static void *_Atomic found;              \
        if (!found)                              \
            found = forward_function(#name);     \
        ((__typeof__(&name))found)(__VA_ARGS__); \
    })
