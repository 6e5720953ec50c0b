/* OpenMP's functions for the host code of a CUDA source, which clang compiles and gcc's libgomp runs. clang cannot read
 * gcc's own omp.h. The types have libgomp's sizes. */
#pragma once

extern "C" {
typedef struct {
    int __state;
} omp_lock_t;

typedef struct {
    void *__state[2];
} omp_nest_lock_t;

typedef enum omp_sched_t {
    omp_sched_static = 1,
    omp_sched_dynamic,
    omp_sched_guided,
    omp_sched_auto,
    omp_sched_monotonic = 0x80000000u
} omp_sched_t;

typedef enum omp_proc_bind_t {
    omp_proc_bind_false,
    omp_proc_bind_true,
    omp_proc_bind_master,
    omp_proc_bind_primary = omp_proc_bind_master,
    omp_proc_bind_close,
    omp_proc_bind_spread
} omp_proc_bind_t;

void omp_set_num_threads(int) noexcept;
int omp_get_num_threads() noexcept;
int omp_get_max_threads() noexcept;
int omp_get_thread_num() noexcept;
int omp_get_thread_limit() noexcept;
int omp_get_num_procs() noexcept;
int omp_in_parallel() noexcept;
int omp_in_final() noexcept;
int omp_get_cancellation() noexcept;
int omp_get_max_task_priority() noexcept;

void omp_set_dynamic(int) noexcept;
int omp_get_dynamic() noexcept;
void omp_set_schedule(omp_sched_t, int) noexcept;
void omp_get_schedule(omp_sched_t *, int *) noexcept;

void omp_set_nested(int) noexcept;
int omp_get_nested() noexcept;
void omp_set_max_active_levels(int) noexcept;
int omp_get_max_active_levels() noexcept;
int omp_get_supported_active_levels() noexcept;
int omp_get_level() noexcept;
int omp_get_active_level() noexcept;
int omp_get_ancestor_thread_num(int) noexcept;
int omp_get_team_size(int) noexcept;

omp_proc_bind_t omp_get_proc_bind() noexcept;
int omp_get_num_places() noexcept;
int omp_get_place_num() noexcept;
int omp_get_place_num_procs(int) noexcept;
void omp_get_place_proc_ids(int, int *) noexcept;
int omp_get_partition_num_places() noexcept;
void omp_get_partition_place_nums(int *) noexcept;

void omp_set_default_device(int) noexcept;
int omp_get_default_device() noexcept;
int omp_get_num_devices() noexcept;
int omp_get_initial_device() noexcept;
int omp_is_initial_device() noexcept;
int omp_get_num_teams() noexcept;
int omp_get_team_num() noexcept;

void omp_init_lock(omp_lock_t *) noexcept;
void omp_destroy_lock(omp_lock_t *) noexcept;
void omp_set_lock(omp_lock_t *) noexcept;
void omp_unset_lock(omp_lock_t *) noexcept;
int omp_test_lock(omp_lock_t *) noexcept;
void omp_init_nest_lock(omp_nest_lock_t *) noexcept;
void omp_destroy_nest_lock(omp_nest_lock_t *) noexcept;
void omp_set_nest_lock(omp_nest_lock_t *) noexcept;
void omp_unset_nest_lock(omp_nest_lock_t *) noexcept;
int omp_test_nest_lock(omp_nest_lock_t *) noexcept;

double omp_get_wtime() noexcept;
double omp_get_wtick() noexcept;
}
