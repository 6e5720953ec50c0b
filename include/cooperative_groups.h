/* Cooperative groups: sets of threads that synchronise and exchange values. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#if defined(__cplusplus) && defined(__CUDA__)
#define _CG_HAS_GRID_GROUP
#define _CG_HAS_MATCH_COLLECTIVE
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#endif

#include "heddle/groups/partition.h"
#endif
#endif
