/* The driver's containers, whose items come and go and so cannot live in an arena. Zero-initialise them. */
#pragma once
#include "base/base.h"

#include <stdlib.h>
#include <string.h>

/* A member of a list, which is a pointer to its newest link. */
typedef struct Link {
    struct Link *next, **back;
} Link;

static inline void list_add(Link **list, Link *link)
{
    *link = (Link){*list, list};
    if (link->next)
        link->next->back = &link->next;
    *list = link;
}

/* Does nothing if the link is in no list. */
static inline void list_remove(Link *link)
{
    if (link->back)
        *link->back = link->next;
    if (link->next)
        link->next->back = link->back;
    *link = (Link){0};
}

/* A growing array on the heap. Growth moves the items. */
#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

static inline bool vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    size_t larger = MAX(wanted, 2 * *capacity);
    void *grown = reallocarray(*(void **)items, larger, item_size);
    if (!grown)
        return false;
    *(void **)items = grown;
    *capacity = larger;
    return true;
}

/* Both are false if memory ran out. */
#define vector_reserve(vector, wanted) \
    vector_grow(&(vector)->items, &(vector)->capacity, wanted, sizeof(__typeof__(*(vector)->items)))
#define vector_push(vector, ...) \
    (vector_reserve(vector, (vector)->count + 1) && ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))

/* Keeps the order of the other items. */
#define vector_remove(vector, index)                                \
    memmove(&(vector)->items[index], &(vector)->items[(index) + 1], \
            (--(vector)->count - (index)) * sizeof(__typeof__(*(vector)->items)))

#define vector_free(vector) (free((vector)->items), memset(vector, 0, sizeof *(vector)))
