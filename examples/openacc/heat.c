/* Heat spreads through a plate whose edges are held at fixed temperatures, until it settles. The loops are OpenACC's,
 * which GCC compiles to PTX; the plate stays on the device between them.
 *
 *     eval "$(heddle env)"
 *     gcc -O2 -fopenacc -foffload=nvptx-none -foffload-options=-lm -no-pie heat.c -o heat -lm
 *     ./heat
 */
#include <math.h>
#include <openacc.h>
#include <stdio.h>

enum { SIZE = 64, MAX_STEPS = 20000 };

static double plate[SIZE][SIZE], next[SIZE][SIZE];

/* It is its own average over any four neighbours, so it is also the answer inside. */
static double steady_temperature(int row, int column) { return (double)(row * row - column * column) / SIZE; }

/* Returns the largest change. */
static double step(void)
{
    double change = 0;
#pragma acc parallel loop gang reduction(max : change) present(plate, next)
    for (int row = 1; row < SIZE - 1; row++) {
#pragma acc loop vector reduction(max : change)
        for (int column = 1; column < SIZE - 1; column++) {
            next[row][column] =
                (plate[row - 1][column] + plate[row + 1][column] + plate[row][column - 1] + plate[row][column + 1]) / 4;
            change = fmax(change, fabs(next[row][column] - plate[row][column]));
        }
    }
#pragma acc parallel loop collapse(2) present(plate, next)
    for (int row = 1; row < SIZE - 1; row++)
        for (int column = 1; column < SIZE - 1; column++)
            plate[row][column] = next[row][column];
    return change;
}

int main(void)
{
    if (acc_get_device_type() != acc_device_nvidia) {
        fprintf(stderr, "OpenACC found no CUDA device; start this program with `heddle run`\n");
        return 1;
    }
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            if (row % (SIZE - 1) == 0 || column % (SIZE - 1) == 0)
                plate[row][column] = steady_temperature(row, column);

    int steps = 0;
#pragma acc data copy(plate) create(next)
    while (step() > 1e-5 && steps < MAX_STEPS)
        steps++;

    double error = 0;
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            error = fmax(error, fabs(plate[row][column] - steady_temperature(row, column)));
    printf("On %s, the plate settled after %d steps, within %.4f degrees of the exact answer\n",
           acc_get_property_string(0, acc_device_nvidia, acc_property_name), steps, error);
    return error < 0.01 ? 0 : 1;
}
