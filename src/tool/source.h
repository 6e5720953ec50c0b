/* The text of source lines, for reports. */
#pragma once
#include "base/map.h"

typedef ARRAY(const char *) SourceLines;

/* The files read so far. Zero-initialise all but the arena, which must have `on_full` set. */
typedef struct {
    Arena *arena;
    Map files;
} Sources;

/* A file's lines in UTF-8, without their ends and with no control character but tabs. None if it cannot be read. */
const SourceLines *source_lines(Sources *sources, const char *path);

/* Lines count from 1. NULL if there is no such line. */
const char *source_line(Sources *sources, const char *path, uint32_t line);
