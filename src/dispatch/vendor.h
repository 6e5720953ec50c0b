/* Finding NVIDIA's own library of a name that Heddle's library has too. */
#pragma once
#include "base/diag.h"

/* Opens the first library of this soname that is neither Heddle's nor a link stub, from LD_LIBRARY_PATH, the loader's
 * cache or the usual folders. Its name alone would only lead back to the caller. Returns what dlopen does. */
void *vendor_open(const char *soname, Error *error);
