#include "tool/json.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *bytes)
{
    json_t *string = json_string(bytes);
    char *plain = string ? NULL : strdup(bytes);
    for (char *at = plain; at && *at; at++)
        if (*at & 0x80)
            *at = '?';
    if (plain)
        string = json_string(plain);
    free(plain);
    return string;
}

bool json_save(json_t *value, const char *path, Error *error)
{
    char *dump = value ? json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) : NULL;
    Text text = {0};
    if (dump)
        text_format(&text, "%s\n", dump);
    bool saved = text.size ? file_write(path, text.bytes, text.size, error)
                           : error_set(error, ERROR_MEMORY, "out of memory for %s", path);
    text_free(&text);
    free(dump);
    json_decref(value);
    return saved;
}
