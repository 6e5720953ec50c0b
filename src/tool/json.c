#include "tool/json.h"

#include "base/file.h"
#include "tool/utf8.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *bytes)
{
    char *copy = strdup(bytes);
    json_t *string = copy ? json_string(utf8_repair(copy)) : NULL;
    free(copy);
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
