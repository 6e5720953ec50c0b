/* What CUDA's handles point to. An object's memory is only ever reused for another of its kind, and not at once, so a
 * handle that outlived its object is refused instead of corrupting the heap. Thread-safe. */
#pragma once
#include "driver/driver.h"
#include "driver/list.h"

typedef struct CUctx_st Context;

typedef enum {
    OBJECT_ARRAY,
    OBJECT_CONTEXT,
    OBJECT_EVENT,
    OBJECT_FUNCTION,
    OBJECT_GRAPH,
    OBJECT_GRAPH_EXEC,
    OBJECT_KERNEL,
    OBJECT_LIBRARY,
    OBJECT_LINKER,
    OBJECT_MIPMAP,
    OBJECT_MODULE,
    OBJECT_NODE,
    OBJECT_PHYSICAL,
    OBJECT_POOL,
    OBJECT_REFERENCE,
    OBJECT_REGION,
    OBJECT_STREAM,
    OBJECT_TEXTURE,
    OBJECT_USER,
    OBJECT_KINDS
} ObjectKind;

/* The first member of every object. */
typedef struct {
    uint32_t tag;
    uint64_t id; /* Never used again in the process. */
    Context *context;
    void (*destroy)(void *object);
    Link link;
} Object;

enum { OBJECT_TAG = 0x48444c00 };

/* Zeroed but for its header. Objects of one kind have one size. NULL if memory ran out. */
void *object_new(ObjectKind kind, size_t size, Context *context);
void object_free(void *object);

/* Copies all of `value` but its header, whose links other threads may be changing. */
static inline void object_fill(void *object, const void *value, size_t size)
{
    memcpy((Object *)object + 1, (const Object *)value + 1, size - sizeof(Object));
}

/* Has `destroy` called when the object's context ends, newest first, unless the object is freed or disowned before. */
void object_adopt(void *object, void (*destroy)(void *object));
void object_disown(void *object);
void object_destroy_all(Context *context);

uint64_t object_next_id(void);

static inline bool object_is(const void *handle, ObjectKind kind)
{
    /* Small numbers stand for default streams, or are a caller's mistake. */
    return (uintptr_t)handle > 4096 && ((const Object *)handle)->tag == OBJECT_TAG + kind;
}

/* Whether the object that had this id still lives. */
static inline bool object_lives(const void *handle, ObjectKind kind, uint64_t id)
{
    return object_is(handle, kind) && ((const Object *)handle)->id == id;
}

/* Checks the driver, and then the handle. A bad one gets the error that CUDA gives for its kind. */
CUresult object_check(const void *handle, ObjectKind kind);
