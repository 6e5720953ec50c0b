/* GPU architectures. All that matters of one is which PTX is written for it. */
#pragma once
#include "cc/args.h"

enum {
    ARCH_DEFAULT = 75,
    ARCH_CPU = 89, /* The CPU device's, and the meaning of "native" on a machine without a GPU. */
};

typedef struct {
    unsigned number;  /* 90 for sm_90. */
    bool is_specific; /* As sm_90a is. */
} Arch;

/* In ascending order, each once. */
typedef ARRAY(Arch) ArchList;

/* Reads sm_NN, compute_NN or lto_NN. */
bool arch_parse(const char *name, Arch *arch);

/* Adds the architectures that a name stands for; "all", "all-major" and "native" are names too. One that clang cannot
 * target is replaced by the nearest that it can. */
bool arch_add(Arena *arena, ArchList *list, const char *name);

/* The newest that LLVM can target and that is not newer, or else the oldest. */
Arch arch_nearest_target(Arch wanted);

/* "90a" for sm_90a. */
const char *arch_suffix(Arena *arena, Arch arch);

/* The numbers of CUDA 13's architectures. */
const int *arch_current(size_t *count);

/* clang's feature for the newest PTX that it can write. */
const char *arch_ptx_feature(void);
