/* The kinds of PTX and of driver calls that GCC's OpenACC makes. Each result is compared with the host's. */
#include <complex.h>
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 37, COLUMNS = 300, COUNT = ROWS * COLUMNS };

static int failures;
#define EXPECT(condition) ((condition) ? 0 : (failures++, fprintf(stderr, "line %d: %s\n", __LINE__, #condition)))

static int numbers[COUNT];
static int scale = 3;
#pragma acc declare copyin(scale)

#pragma acc routine seq
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

#pragma acc routine vector
__attribute__((noinline)) static long sum_of_row(const int *row)
{
    long sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < COLUMNS; i++)
        sum += scale * row[i];
    return sum;
}

static void all_three_levels(void)
{
    long sum = 0;
    int highest = 0;
#pragma acc parallel loop gang num_workers(4) reduction(+ : sum) reduction(max : highest)
    for (int row = 0; row < ROWS; row++)
#pragma acc loop worker reduction(+ : sum) reduction(max : highest)
        for (int part = 0; part < 10; part++)
#pragma acc loop vector reduction(+ : sum) reduction(max : highest)
            for (int i = 0; i < COLUMNS / 10; i++) {
                int number = numbers[row * COLUMNS + part * (COLUMNS / 10) + i];
                sum += number;
                highest = number > highest ? number : highest;
            }
    EXPECT(sum == (long)COUNT * (COUNT - 1) / 2 && highest == COUNT - 1);
}

/* A vector of several warps meets at named barriers, and a wide reduction takes a lock. */
static void long_vectors(void)
{
    double complex sum = 0;
#pragma acc parallel loop gang vector num_gangs(5) vector_length(128) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += numbers[i] + I;
    EXPECT(sum == COUNT * (COUNT - 1) / 2.0 + COUNT * I);
}

static void routines_and_variables(void)
{
    long sums[ROWS];
    scale = 5;
    acc_update_device(&scale, sizeof scale); /* GCC 12 drops the directive that says the same. */
#pragma acc parallel loop gang copyout(sums)
    for (int row = 0; row < ROWS; row++)
        sums[row] = sum_of_row(numbers + row * COLUMNS) + fibonacci(row % 8);
    for (int row = 0; row < ROWS; row++)
        EXPECT(sums[row] == 5L * COLUMNS * (2 * row * COLUMNS + COLUMNS - 1) / 2 + fibonacci(row % 8));
}

static void atomics_on_two_queues(void)
{
    int bins[10] = {0};
    float total = 0;
#pragma acc parallel loop async(1) copy(bins)
    for (int i = 0; i < COUNT; i++) {
#pragma acc atomic update
        bins[numbers[i] % 10]++;
    }
#pragma acc parallel loop async(2) wait(1) copy(total)
    for (int i = 0; i < COUNT; i++) {
#pragma acc atomic update
        total += 0.5F;
    }
#pragma acc wait
    EXPECT(bins[0] == COUNT / 10 && bins[9] == COUNT / 10 && total == COUNT / 2.0F);
}

/* These come from the C library that GCC links into the PTX. */
static void library_calls(void)
{
    double results[COLUMNS];
#pragma acc kernels loop independent copyout(results)
    for (int i = 0; i < COLUMNS; i++)
        results[i] = sin(numbers[i]) + pow(1.01, numbers[i]);
    for (int i = 0; i < COLUMNS; i++)
        EXPECT(fabs(results[i] - (sin(i) + pow(1.01, i))) < 1e-12);

    int is_on_device = 0;
#pragma acc parallel num_gangs(1) copyout(is_on_device)
    {
        int *volatile cell = malloc(sizeof *cell);
        *cell = acc_on_device(acc_device_nvidia);
        printf("printed on the device: %d\n", *cell);
        is_on_device = *cell;
        free(cell);
    }
    EXPECT(is_on_device);
}

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
#pragma acc data copyin(numbers)
    {
        all_three_levels();
        long_vectors();
        routines_and_variables();
        atomics_on_two_queues();
        library_calls();
    }
    return failures != 0;
}
