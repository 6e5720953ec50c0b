/* The timing of launches, for launch.cu and launch.c. Prints "name seconds" lines. */
#pragma once
#include "harness.h"

static void launch_once(void *buffer);

static double time_launches(void *buffer, int count, int synchronise_each)
{
    double best = INFINITY;
    for (int round = 0; round < 5; round++) {
        double start = now(CLOCK_MONOTONIC);
        for (int i = 0; i < count; i++) {
            launch_once(buffer);
            if (synchronise_each)
                dev_sync();
        }
        dev_sync();
        best = fmin(best, (now(CLOCK_MONOTONIC) - start) / count);
    }
    return best;
}

/* `start` is when the program began to prepare its kernels. */
static int report_launches(double start)
{
    void *buffer = dev_alloc(256 * sizeof(float));
    launch_once(buffer);
    dev_sync();
    printf("first %g\n", now(CLOCK_MONOTONIC) - start);
    printf("queued %g\n", time_launches(buffer, 20000, 0));
    printf("synchronised %g\n", time_launches(buffer, 5000, 1));
    return 0;
}
