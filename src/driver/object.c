#include "driver/object.h"

#include "driver/context.h"

/* How many freed objects of a kind stay unused, so that their handles stay invalid. */
enum { QUARANTINE = 32 };

static const struct {
    const char *name;
    CUresult error;
} kinds[OBJECT_KINDS] = {
    [OBJECT_ARRAY] = {"array", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_CONTEXT] = {"context", CUDA_ERROR_INVALID_CONTEXT},
    [OBJECT_EVENT] = {"event", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_FUNCTION] = {"function", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_GRAPH] = {"graph", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_GRAPH_EXEC] = {"executable graph", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_KERNEL] = {"kernel", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_LIBRARY] = {"library", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_LINKER] = {"link state", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_MIPMAP] = {"mipmapped array", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_MODULE] = {"module", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_NODE] = {"graph node", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_PHYSICAL] = {"allocation handle", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_POOL] = {"memory pool", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_REFERENCE] = {"texture or surface reference", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_REGION] = {"allocation", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_STREAM] = {"stream", CUDA_ERROR_INVALID_HANDLE},
    [OBJECT_TEXTURE] = {"texture or surface object", CUDA_ERROR_INVALID_VALUE},
    [OBJECT_USER] = {"user object", CUDA_ERROR_INVALID_VALUE},
};

/* Freed objects, oldest first. */
typedef struct {
    Link *first, *last;
    size_t count;
} Spares;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Spares spares[OBJECT_KINDS];

/* Objects that no context has adopted. Programs leave them for the end of the process, and on a GPU no leak checker
 * minds, so they are kept within its reach. */
static Link *unowned;

uint64_t object_next_id(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

static Object *take_spare(Spares *spare)
{
    if (spare->count <= QUARANTINE)
        return NULL;
    Link *oldest = spare->first;
    spare->first = oldest->next;
    spare->count--;
    return CONTAINER_OF(oldest, Object, link);
}

void *object_new(ObjectKind kind, size_t size, Context *context)
{
    pthread_mutex_lock(&lock);
    Object *object = take_spare(&spares[kind]);
    if (object || (object = malloc(size))) {
        memset(object, 0, size);
        *object = (Object){.tag = OBJECT_TAG + kind, .id = object_next_id(), .context = context};
        list_add(&unowned, &object->link);
    }
    pthread_mutex_unlock(&lock);
    return object;
}

void object_free(void *handle)
{
    Object *object = handle;
    pthread_mutex_lock(&lock);
    Spares *spare = &spares[object->tag - OBJECT_TAG];
    object->tag = 0;
    list_remove(&object->link);
    *(spare->count++ ? &spare->last->next : &spare->first) = &object->link;
    spare->last = &object->link;
    pthread_mutex_unlock(&lock);
}

void object_adopt(void *handle, void (*destroy)(void *object))
{
    Object *object = handle;
    pthread_mutex_lock(&lock);
    object->destroy = destroy;
    list_remove(&object->link);
    list_add(&object->context->objects, &object->link);
    pthread_mutex_unlock(&lock);
}

void object_disown(void *handle)
{
    pthread_mutex_lock(&lock);
    list_remove(&((Object *)handle)->link);
    pthread_mutex_unlock(&lock);
}

void object_destroy_all(Context *context)
{
    pthread_mutex_lock(&lock);
    while (context->objects) {
        Object *object = CONTAINER_OF(context->objects, Object, link);
        list_remove(&object->link);
        pthread_mutex_unlock(&lock);
        object->destroy(object);
        pthread_mutex_lock(&lock);
    }
    pthread_mutex_unlock(&lock);
}

CUresult object_check(const void *handle, ObjectKind kind)
{
    TRY(driver_check());
    if (object_is(handle, kind))
        return CUDA_SUCCESS;
    return refuse(kinds[kind].error, "%p is no live %s", handle, kinds[kind].name);
}
