// OpenMP in the host code of a CUDA source runs on libgomp.
// flags: -Xcompiler -fopenmp
#include "expect.h"

#include <omp.h>
#include <string>
#include <vector>

enum { THREADS = 3 };

template <class Index> void share_loops(Index count)
{
    std::vector<int> visits(count);
    Index last = 0;
    long sum = 0;
#pragma omp parallel num_threads(THREADS)
    {
#pragma omp for reduction(+ : sum) lastprivate(last)
        for (Index i = 0; i < count; i++)
            visits[i]++, sum += i, last = i;
#pragma omp for schedule(static, 4)
        for (Index i = 0; i < count; i++)
            visits[i] += omp_get_thread_num() == int(i / 4 % THREADS);
#pragma omp for schedule(dynamic, 3) nowait
        for (Index i = count; i > 0; i--)
#pragma omp atomic
            visits[i - 1]++;
#pragma omp for schedule(guided)
        for (Index i = 0; i < count; i++)
#pragma omp atomic
            visits[i]++;
#pragma omp for schedule(runtime)
        for (Index i = 0; i < count; i++)
            visits[i]++;
    }
    EXPECT(visits == std::vector<int>(count, 5));
    EXPECT(sum == long(count) * (long(count) - 1) / 2 && (!count || last == count - 1));
}

static int fibonacci(int n)
{
    int a = n, b = 0;
    if (n > 1) {
#pragma omp task shared(a) untied
        a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 5)
        b = fibonacci(n - 2);
#pragma omp taskwait
    }
    return a + b;
}

int main()
{
    for (int count : {0, 1, 2, 7, 100}) {
        share_loops<int>(count);
        share_loops<unsigned>(count);
        share_loops<long>(count);
        share_loops<size_t>(count);
    }

    std::string order, sections;
    int team = 0, entries = 0, copies = 0, result = 0, nested = 0, chain = 0;
#pragma omp parallel num_threads(THREADS)
    {
#pragma omp for ordered schedule(dynamic)
        for (char c = 'a'; c < 'k'; c++)
#pragma omp ordered
            order += c;
#pragma omp master
        team = omp_get_num_threads();
#pragma omp critical
        entries++;
        int value = 0;
#pragma omp single copyprivate(value)
        value = 5;
#pragma omp atomic
        copies += value;
#pragma omp sections
        {
#pragma omp section
            result = fibonacci(12);
#pragma omp section
            sections = "ran";
        }
#pragma omp for schedule(dynamic) reduction(+ : nested)
        for (int i = 0; i < 6; i++)
#pragma omp parallel for schedule(dynamic, 2) reduction(+ : nested) if (false)
            for (int j = 0; j < 5; j++)
                nested += omp_get_num_threads();
#pragma omp single
        for (std::string digit : {"1", "2", "3"})
#pragma omp task depend(inout : chain) firstprivate(digit)
            chain = 10 * chain + std::stoi(digit);
    }
    EXPECT(order == "abcdefghij" && team == THREADS && entries == THREADS && copies == 5 * THREADS);
    EXPECT(result == 144 && sections == "ran" && nested == 30 && chain == 123);
    return failures;
}
