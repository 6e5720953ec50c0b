/* What the tools add to Jansson. */
#pragma once
#include "base/diag.h"

#include <jansson.h>

/* A string of any bytes: those that are not UTF-8 become question marks. */
json_t *json_text(const char *bytes);

/* Writes the value to a file, and releases it. NULL is taken for a value that memory ran out for. */
bool json_save(json_t *value, const char *path, Error *error);
