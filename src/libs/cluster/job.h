/* The processes that mpirun or srun started together. */
#pragma once
#include "libs/cluster/transport.h"

/* These ask the environment, and load nothing. A process that no launcher started is a job of one. */
int job_size(void);
int job_rank(void);
int job_size_on_host(void);

/* Whether the program has initialised MPI. */
bool job_runs_mpi(void);

/* Loads and starts MPI, and sets `transport`. If the program has not initialised MPI, all processes must get here. */
const Link *job_start(Error *error);
extern const Transport *transport;

/* Names a process anywhere, without padding. */
typedef struct {
    uint64_t space; /* Processes with the same one can see each other. */
    int64_t id;
} Identity;

Identity identity_own(void);

/* False for a process that this one cannot see. */
bool identity_is_dead(Identity identity);
