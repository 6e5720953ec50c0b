/* Whole files. */
#pragma once
#include "base/diag.h"
#include "base/text.h"

/* Both append to `contents`. */
bool file_read(const char *path, Text *contents, Error *error);
bool file_read_all(int descriptor, Text *contents);

bool file_write(const char *path, const void *bytes, size_t size, Error *error);
bool file_write_all(int descriptor, const void *bytes, size_t size);

/* Makes a folder and its parents, as `mkdir -p` does. */
bool file_make_folders(const char *path, unsigned mode, Error *error);
