#include "libs/common/fortran.h"

#include "base/diag.h"
#include "libs/common/call.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>

enum { WORK_KINDS = 3 };

typedef const void *Word;

const char fortran_markers[5];

typedef struct {
    cudaDataType type;
    Element answer; /* The length that the routine wants. */
    int length;
    void *array;
    Word *place; /* Among the arguments, or NULL. */
} Work;

static void invoke(FortranRoutine *routine, const Word *w)
{
    routine(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15], w[16],
            w[17], w[18], w[19]);
}

static bool allocate(Work *work)
{
    /* The answer may have been rounded down to a float. */
    double length = creal(element_load(&work->answer, work->type)) * (1 + FLT_EPSILON) + 1;
    if (length < 1 || length > INT_MAX) {
        diag_say("a library call has no result: its work space is beyond LAPACK's 32-bit sizes");
        return false;
    }
    work->length = (int)length;
    *work->place = work->array = call_allocate((size_t)work->length, element_size(work->type));
    return work->array;
}

int fortran_call(const Fortran *forms, cudaDataType type, const void *const *arguments, size_t count)
{
    cudaDataType real = element_real_type(type);
    FortranRoutine *function =
        real == CUDA_R_64F ? (type == real ? forms->d : forms->z) : (type == real ? forms->s : forms->c);
    Work works[WORK_KINDS] = {{.type = type}, {.type = real}, {.type = CUDA_R_32I}};
    Word words[FORTRAN_MAX_ARGUMENTS], *next = words;
    int info = 0;
    for (const Word *word = arguments; word < arguments + count; word++) {
        if (*word == OMITTED || (*word == REAL_WORK && type == real))
            continue;
        if (*word == WORK || *word == REAL_WORK || *word == INTEGER_WORK) {
            Work *work = &works[(const char *)*word - fortran_markers];
            work->length = -1;
            work->place = next;
            *next++ = &work->answer;
            *next++ = &work->length;
        } else {
            *next++ = *word == INFO ? &info : *word;
        }
    }
    /* Fortran takes the length of each letter after the rest. */
    while (next < words + FORTRAN_MAX_ARGUMENTS)
        *next++ = (Word)1;

    invoke(function, words);
    if (!works[0].place || info)
        return info;
    for (Work *work = works; work < works + WORK_KINDS && !info; work++)
        info = !work->place || allocate(work) ? 0 : INFO_NO_MEMORY;
    if (!info)
        invoke(function, words);
    for (Work *work = works; work < works + WORK_KINDS; work++)
        free(work->array);
    return info;
}
