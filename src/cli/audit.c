/* The loader's hook behind `heddle run` (see rtld-audit(7)). Wherever a program asks for a library that the toolkit
 * has, it gets the toolkit's. LD_LIBRARY_PATH would lose to an rpath, and LD_PRELOAD to dlopen with a path. */
#include "base/base.h"
#include "base/toolkit.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

HEDDLE_API unsigned la_version(unsigned version) { return MIN(version, LAV_CURRENT); }

/* Ours may ask for NVIDIA's, by path. */
static bool is_ours(const struct link_map *object)
{
    char path[PATH_MAX];
    size_t length = strlen(toolkit_root());
    return object && realpath(object->l_name, path) && !strncmp(path, toolkit_root(), length) &&
           !strncmp(path + length, "/lib64/", strlen("/lib64/"));
}

/* The loader holds its lock meanwhile. An object's cookie is its link map, unless la_objopen says otherwise. */
HEDDLE_API char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    static char ours[PATH_MAX];
    const char *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name, *suffix = strstr(base, ".so");
    if (flag != LA_SER_ORIG || !suffix)
        return (char *)name;

    /* Python's wheels put a hash in the name, and a file's name may go on after the soname: libcudart-1a2b3c4d.so.12.4.
     */
    int stem = (int)(suffix - base), hash = (int)strlen("-1a2b3c4d");
    if (stem > hash && base[stem - hash] == '-' && strspn(suffix - hash + 1, "0123456789abcdef") == (size_t)hash - 1)
        stem -= hash;
    const char *major = suffix + strlen(".so");
    int ending = (int)(major - suffix + (*major == '.' ? 1 + strcspn(major + 1, ".") : strlen(major)));
    int length = snprintf(ours, sizeof ours, "%s/lib64/%.*s%.*s", toolkit_root(), stem, base, ending, suffix);
    bool have = length < (int)sizeof ours && access(ours, R_OK) == 0;
    return have && !(slash && is_ours((const struct link_map *)*cookie)) ? ours : (char *)name;
}
