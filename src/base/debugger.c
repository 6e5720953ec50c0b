#include "base/debugger.h"

#include "base/file.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool attached;

static bool is_debugger(long process)
{
    Text path = {0}, name = {0};
    text_format(&path, "/proc/%ld/comm", process);
    file_read(text_string(&path), &name, NULL);
    bool known = !strncmp(text_string(&name), "gdb", 3) || !strncmp(text_string(&name), "lldb", 4);
    text_free(&path);
    text_free(&name);
    return known;
}

static void look(void)
{
    static const char field[] = "\nTracerPid:";
    Text status = {0};
    const char *line = file_read("/proc/self/status", &status, NULL) ? strstr(text_string(&status), field) : NULL;
    long tracer = line ? strtol(line + strlen(field), NULL, 10) : 0;
    attached = tracer && is_debugger(tracer);
    text_free(&status);
}

bool debugger_is_attached(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look);
    return attached;
}
