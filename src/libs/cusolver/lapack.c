#include "libs/cusolver/lapack.h"

#include "base/diag.h"

#include <float.h>
#include <limits.h>

enum { MAX_ARGUMENTS = 20, WORK_KINDS = 3 };

/* A routine ignores the arguments past its own. */
typedef const void *Word;
#define FIVE_WORDS Word, Word, Word, Word, Word
typedef void Fortran(FIVE_WORDS, FIVE_WORDS, FIVE_WORDS, FIVE_WORDS);

#define X(real, complex) Fortran s##real##_, d##real##_, c##complex##_, z##complex##_;
LAPACK_ROUTINES(X)
#undef X

/* By whether the type is complex, and whether it is double. */
static Fortran *const routines[][2][2] = {
#define X(real, complex) {{s##real##_, d##real##_}, {c##complex##_, z##complex##_}},
    LAPACK_ROUTINES(X)
#undef X
};

const char lapack_markers[5];

typedef struct {
    cudaDataType type;
    Element answer; /* The length that the routine wants. */
    int length;
    Word *place; /* Among the arguments, or NULL. */
} Work;

static void invoke(Fortran *routine, const Word *w)
{
    routine(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15], w[16],
            w[17], w[18], w[19]);
}

static bool allocate(Work *work, Scratch *scratch)
{
    /* The answer may have been rounded down to a float. */
    double length = creal(element_load(&work->answer, work->type)) * (1 + FLT_EPSILON) + 1;
    if (length < 1 || length > INT_MAX) {
        diag_say("a cuSOLVER call has no result: its work space is beyond LAPACK's 32-bit sizes");
        return false;
    }
    work->length = (int)length;
    *work->place = scratch_array(scratch, work->type, work->length);
    return !scratch->failed;
}

int lapack_call(LapackRoutine routine, cudaDataType type, const void *const *arguments, size_t count)
{
    cudaDataType real = element_real_type(type);
    Fortran *function = routines[routine][type != real][real == CUDA_R_64F];
    Work works[WORK_KINDS] = {{.type = type}, {.type = real}, {.type = CUDA_R_32I}};
    Word words[MAX_ARGUMENTS], *next = words;
    int info = 0;
    for (const Word *word = arguments; word < arguments + count; word++) {
        if (*word == OMITTED || (*word == REAL_WORK && type == real))
            continue;
        if (*word == WORK || *word == REAL_WORK || *word == INTEGER_WORK) {
            Work *work = &works[(const char *)*word - lapack_markers];
            work->length = -1;
            work->place = next;
            *next++ = &work->answer;
            *next++ = &work->length;
        } else {
            *next++ = *word == INFO ? &info : *word;
        }
    }
    /* Fortran takes the length of each letter after the rest. */
    while (next < words + MAX_ARGUMENTS)
        *next++ = (Word)1;

    invoke(function, words);
    if (!works[0].place || info)
        return info;
    Scratch scratch = {0};
    for (Work *work = works; work < works + WORK_KINDS && !info; work++)
        info = !work->place || allocate(work, &scratch) ? 0 : INFO_NO_MEMORY;
    if (!info)
        invoke(function, words);
    scratch_free(&scratch);
    return info;
}
