/* Prints what ten times the PTX costs to parse, link and cut into excerpts, for each way in which a module can grow. */
#include "growth.h"
#include "ptx/link.h"
#include "ptx/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    double megabytes, parse, rest, memory;
} Cost;

static double seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void use(const PtxModule *module)
{
    Text text = {0};
    ptx_link(&(PtxLinkInput){.text = module->text, .size = module->text_size}, 1, LINK_COMPLETE, &text, NULL);
    for_each (symbol, &module->symbols)
        if ((*symbol)->kind == SYMBOL_KERNEL)
            ptx_excerpt(module, *symbol, &text);
    text_free(&text);
}

static Cost measure(const Growth *growth, unsigned count)
{
    Text text = grow(growth, count);
    Error error;
    double start = seconds();
    PtxModule *module = ptx_parse(text.bytes, text.size, &error);
    double parsed = seconds();
    if (!module) {
        fprintf(stderr, "%s: %s\n", growth->name, error.message);
        exit(1);
    }
    use(module);
    Cost cost = {(double)text.size / 1e6, parsed - start, seconds() - parsed, (double)module->arena.reserved};
    ptx_free(module);
    text_free(&text);
    return cost;
}

int main(void)
{
    printf("%-14s %8s %8s %12s %18s %8s\n", "growth", "MB", "MB/s", "parse time", "link and excerpt", "memory");
    for (const Growth *growth = growths; growth < growths + COUNT_OF(growths); growth++) {
        Cost small = measure(growth, 50000), large = measure(growth, 500000);
        printf("%-14s %8.1f %8.0f %11.1fx %17.1fx %7.1fx\n", growth->name, large.megabytes,
               large.megabytes / large.parse, large.parse / small.parse, large.rest / small.rest,
               large.memory / small.memory);
    }
    return 0;
}
