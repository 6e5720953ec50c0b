#include "cpu/cache.h"

#include "cc/args.h"
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int command_cache(int argc, char **argv)
{
    const char *action = argc ? argv[0] + strspn(argv[0], "-") : "show";
    if (argc > 1 || (!equal(action, "show") && !equal(action, "clear") && !equal(action, "path"))) {
        diag_say("error: `heddle cache` takes show, clear or path, but was given '%s'", argv[argc - 1]);
        return EXIT_USAGE;
    }
    if (equal(action, "path") && cache_folder())
        return puts(cache_folder()) < 0;

    CacheUsage usage;
    Error error;
    if (!cache_usage(&usage, &error) || (equal(action, "clear") && !cache_clear(&error))) {
        diag_say("error: %s", error.message);
        return EXIT_FAILURE;
    }
    printf("%s: %s%" PRIu64 " entries, %.1f MiB", cache_folder(), equal(action, "clear") ? "removed " : "",
           usage.entries, (double)usage.bytes / (1 << 20));
    if (equal(action, "show"))
        printf(" of at most %" PRIu64, usage.limit >> 20);
    return putchar('\n') < 0;
}
