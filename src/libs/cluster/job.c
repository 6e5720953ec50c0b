#include "libs/cluster/job.h"

#include "base/file.h"
#include "base/toolkit.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const Transport *transport;

static int number_in(const char *text, int otherwise) { return text ? atoi(text) : otherwise; }

/* Slurm names the size of a step whether or not it offers MPI a way to start. */
int job_size(void)
{
    const char *of_step = getenv("PMIX_RANK") ? getenv("SLURM_STEP_NUM_TASKS") : NULL;
    return number_in(getenv("OMPI_COMM_WORLD_SIZE") ?: getenv("PMI_SIZE") ?: of_step, 1);
}

int job_rank(void) { return number_in(getenv("PMIX_RANK") ?: getenv("PMI_RANK"), 0); }
int job_size_on_host(void) { return number_in(getenv("OMPI_COMM_WORLD_LOCAL_SIZE"), job_size()); }

/* Makes a plain MPI_Init ask for MPI_THREAD_MULTIPLE, since streams call MPI while the program does. */
__attribute__((constructor)) static void ask_for_threads(void)
{
    if (job_size() > 1)
        setenv("OMPI_MPI_THREAD_LEVEL", "3", false);
}

bool job_runs_mpi(void)
{
    int (*ask)(int *) = (int (*)(int *))dlsym(RTLD_DEFAULT, "MPI_Initialized"), answer = false;
    return ask && ask(&answer) == 0 && answer;
}

static Error load_error;

static void load(void)
{
    if (dlsym(RTLD_DEFAULT, "MPI_Init") && !dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world")) {
        error_set(&load_error, ERROR_UNSUPPORTED, "the program uses another MPI than Open MPI, which is not supported");
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/libexec/heddle-mpi.so", toolkit_root());
    void *library = dlopen(path, RTLD_NOW);
    transport = library ? dlsym(library, TRANSPORT_SYMBOL) : NULL;
    if (!transport)
        error_set(&load_error, ERROR_NOT_FOUND, "cannot load MPI (%s); Heddle must be built and run with Open MPI",
                  dlerror());
}

const Link *job_start(Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (transport)
        return transport->start(error);
    *error = load_error;
    return NULL;
}

static uint64_t own_space;

/* The kernel's boot, and the namespace of process ids. It stays 0 if either is unknown. */
static void find_space(void)
{
    Text boot = {0};
    struct stat namespace;
    if (file_read("/proc/sys/kernel/random/boot_id", &boot, NULL) && stat("/proc/self/ns/pid", &namespace) == 0)
        own_space = strtoull(text_string(&boot), NULL, 16) << 32 ^ namespace.st_ino;
    text_free(&boot);
}

Identity identity_own(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_space);
    return (Identity){own_space, getpid()};
}

bool identity_is_dead(Identity identity)
{
    return identity.space && identity.space == identity_own().space && kill((pid_t)identity.id, 0) && errno == ESRCH;
}
