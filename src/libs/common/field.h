#pragma once
#include "base/base.h"

/* Where an attribute lies in its descriptor. Tables of these are indexed by the attribute. */
typedef struct {
    uint16_t offset, size;
} Field;
#define FIELD(Type, member) {offsetof(Type, member), sizeof(((Type *)0)->member)}
