/* Device memory: one reserved range for the process, in which unused addresses fault. Thread-safe. */
#pragma once
#include "base/base.h"

enum { MEMORY_ALIGNMENT = 512 };

typedef struct {
    char *base;
    size_t size; /* As requested. */
    void *owner;
} Allocation;

/* NULL if there is no room. The contents are arbitrary. `owner` is the caller's, and comes back from memory_find. */
void *memory_alloc(size_t size, void *owner);

/* The same, but in pages of its own, far from any other allocation, whose addresses are not soon used again. Once
 * thousands of those are live, it is memory_alloc: a process may have only so many mappings. */
void *memory_alloc_apart(size_t size, void *owner);

/* Sets mprotect's flags on the pages of an allocation that lies apart, by any address in them. False if there is none.
 */
bool memory_protect(const void *address, int protection);

/* False unless `base` is the start of a live allocation. */
bool memory_free(void *base);

/* The live allocation that holds `address`, in constant time. */
bool memory_find(const void *address, Allocation *found);

/* Whether the address lies in the reserved range, allocated or not. */
bool memory_is_device(const void *address);

/* Tells of an object that kernels may reach and that memory_alloc did not make. Once there has been a HUGE_OBJECT,
 * kernels are compiled to test for indices that wrap. */
void memory_note_object(size_t size);
bool memory_has_huge_object(void);

/* The machine's memory, or the container's or the GPU model's if that is less; and how much of it is not allocated. */
size_t memory_total(void);
size_t memory_available(void);
