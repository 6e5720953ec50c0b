/* Where this copy of Heddle lies. */
#pragma once

/* The toolkit folder: the parent of the folder that holds the calling program or library. */
const char *toolkit_root(void);
