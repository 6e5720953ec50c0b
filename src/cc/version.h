/* The release of CUDA that the tools are compatible with. */
#pragma once

#define COMPATIBLE_MAJOR "13"
#define COMPATIBLE_MINOR "0"
#define COMPATIBLE_BUILD "88"
#define COMPATIBLE_RELEASE COMPATIBLE_MAJOR "." COMPATIBLE_MINOR

/* Build systems search a tool's --version for this. */
#define COMPATIBLE_RELEASE_LINE \
    "Cuda compilation tools, release " COMPATIBLE_RELEASE ", V" COMPATIBLE_RELEASE "." COMPATIBLE_BUILD

#define HEDDLE_IDENTITY "Heddle " HEDDLE_VERSION ", an open implementation of CUDA. It is not an NVIDIA product."
