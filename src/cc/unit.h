/* Compiling one source file. */
#pragma once
#include "cc/job.h"

typedef struct {
    Input input;
    const char *stem;  /* Of its intermediate files; no other unit of the job has the same. */
    Args dependencies; /* Each function adds the files that it read. */
    bool has_host_side;
} Unit;

/* For any source. */
bool unit_preprocess(Job *job, Unit *unit, const char *output);
bool unit_make_object(Job *job, Unit *unit, const char *output);

/* For a CUDA source or an image. The PTX is for the first of the job's architectures. */
bool unit_make_ptx(Job *job, Unit *unit, const char **ptx);
bool unit_make_fatbin(Job *job, Unit *unit, const char *output);

/* Writes PTX texts as a fat binary. */
bool write_fatbin(Job *job, const Args *texts, const char *output);

/* Refuses PTX that no driver would load, as NVIDIA's assembler does. `name` is that of its source. */
bool check_ptx(Job *job, const char *name, const char *ptx);
