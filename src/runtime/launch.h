/* Launch configurations. */
#pragma once
#include "runtime/api.h"

CUlaunchConfig launch_config(const cudaLaunchConfig_t *config);
