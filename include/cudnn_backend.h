/* The name under which cuDNN 8 declared the graph API. */
#pragma once
#include "cudnn_graph.h"
