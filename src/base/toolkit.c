#include "base/toolkit.h"

#include "base/base.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static char root[PATH_MAX];

static void find_root(void)
{
    Dl_info info;
    struct link_map *object = NULL;
    bool is_library = dladdr1(root, &info, (void **)&object, RTLD_DL_LINKMAP) && object && *object->l_name;
    if (!realpath(is_library ? object->l_name : "/proc/self/exe", root))
        root[0] = '\0';
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(root, '/');
        if (slash)
            *slash = '\0';
    }
}

const char *toolkit_root(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_root);
    return root;
}
