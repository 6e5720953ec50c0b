/* Sharing memory and events with other processes.
 *
 * Device memory is private until it is exported. Its pages then move, in place, into one sparse file in which each lies
 * at its own address, so allocations that share a page can be exported in any order. Another process opens that file
 * through /proc. A shared event is two counters in such memory. */
#include "driver/ipc.h"
#include "driver/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TICKET_VERSION = 0x48444c02 };

/* What an IPC handle holds. It has no padding, as programs compare handles byte by byte. */
typedef struct {
    uint32_t version;
    int32_t process, descriptor, device;
    uint64_t inode, address, size, region_id;
} Ticket;

static_assert(sizeof(Ticket) == IPC_TICKET_SIZE, "a ticket has the size that callers expect");

typedef struct {
    _Atomic uint64_t recorded, completed;
} Counters;

typedef struct {
    uintptr_t start;
    size_t size;
} Pages;

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static Pages pages_around(uintptr_t address, size_t size)
{
    uintptr_t start = address - address % page_size();
    return (Pages){start, round_up(address + size, page_size()) - start};
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;

static bool move_to_file(Pages pages)
{
    if (file < 0 && (file = memfd_create("heddle-ipc", MFD_CLOEXEC)) < 0)
        return false;
    for (size_t done = 0; done < pages.size;) {
        ssize_t written = pwrite(file, to_pointer(pages.start + done), pages.size - done, (off_t)(pages.start + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
    }
    return mmap(to_pointer(pages.start), pages.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                (off_t)pages.start) != MAP_FAILED;
}

CUresult ipc_export(Region *region, void *handle)
{
    /* A kernel that wrote to the pages while they move would lose its writes. */
    Context *context;
    if (!region->is_exported && context_peek(&context) == CUDA_SUCCESS)
        TRY(context_wait(context));
    OBSERVE(exposed, region);
    struct stat status;
    pthread_mutex_lock(&lock);
    region->is_exported = region->is_exported || move_to_file(pages_around(to_address(region->base), region->size));
    bool is_ready = region->is_exported && fstat(file, &status) == 0;
    pthread_mutex_unlock(&lock);
    if (!is_ready)
        return refuse(CUDA_ERROR_MAP_FAILED, "cannot share memory: %s", strerror(errno));
    Ticket ticket = {TICKET_VERSION, getpid(),         file, region->device, status.st_ino, to_address(region->base),
                     region->size,   region->object.id};
    memset(handle, 0, CU_IPC_HANDLE_SIZE);
    memcpy(handle, &ticket, sizeof ticket);
    return CUDA_SUCCESS;
}

static void *map_ticket(const Ticket *ticket, Pages pages)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", ticket->process, ticket->descriptor);
    struct stat status;
    if (stat(path, &status) != 0 || status.st_ino != ticket->inode ||
        (uint64_t)status.st_size < pages.start + pages.size)
        return MAP_FAILED;
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(NULL, pages.size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)pages.start);
    if (descriptor >= 0)
        close(descriptor);
    return mapped;
}

CUresult ipc_import(const void *handle, Context *owner, Region **region)
{
    Ticket ticket;
    memcpy(&ticket, handle, sizeof ticket);
    if (ticket.version != TICKET_VERSION)
        return refuse(CUDA_ERROR_INVALID_HANDLE, "the handle does not come from a CPU device");
    if (ticket.process == getpid())
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "a process cannot open its own handle");
    Pages pages = pages_around(ticket.address, ticket.size);
    char *mapped = map_ticket(&ticket, pages);
    if (mapped == MAP_FAILED)
        return refuse(CUDA_ERROR_MAP_FAILED, "the memory of process %d is gone or out of reach", ticket.process);
    CUresult result =
        region_enter(REGION_IMPORTED, mapped + (ticket.address - pages.start), ticket.size, owner, region);
    if (result != CUDA_SUCCESS)
        munmap(mapped, pages.size);
    else if (device_check(ticket.device) == CUDA_SUCCESS)
        (*region)->device = ticket.device;
    return result;
}

void ipc_withdraw(const Region *region)
{
    uintptr_t address = to_address(region->base);
    if (region->kind == REGION_IMPORTED) {
        Pages pages = pages_around(address, region->size);
        munmap(to_pointer(pages.start), pages.size);
    }
    if (!region->is_exported)
        return;
    /* The pages that it has to itself become private again. */
    uintptr_t start = round_up(address, page_size()), end = (address + region->size) / page_size() * page_size();
    if (start < end && mmap(to_pointer(start), end - start, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)start, (off_t)(end - start));
}

/* ---- Memory ---- */

CUresult cpu_cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    Region *region;
    TRY(context_check());
    TRY(region_find_range(address, 1, &region));
    TRY(require(handle && region->kind == REGION_DEVICE && !region->pool, "only memory from cuMemAlloc has a handle"));
    return ipc_export(region, handle->reserved);
}

/* A context that opens a handle again gets the same address, and must close it as often. */
typedef struct {
    CUipcMemHandle handle;
    Region *region;
    uint64_t region_id;
    unsigned count;
} Opening;

static VECTOR(Opening) openings;

static bool is_open(const Opening *opening) { return object_lives(opening->region, OBJECT_REGION, opening->region_id); }

static CUresult open_memory(const CUipcMemHandle *handle, Context *context, Region **region)
{
    for (size_t i = openings.count; i--;) {
        Opening *opening = &openings.items[i];
        if (!is_open(opening)) {
            vector_remove(&openings, i);
        } else if (opening->region->object.context == context && !memcmp(&opening->handle, handle, sizeof *handle)) {
            opening->count++;
            return ANSWER(region, opening->region);
        }
    }
    TRY(require_memory(vector_reserve(&openings, openings.count + 1)));
    TRY(ipc_import(handle->reserved, context, region));
    openings.items[openings.count++] = (Opening){*handle, *region, (*region)->object.id, 1};
    return CUDA_SUCCESS;
}

CUresult cpu_cuIpcOpenMemHandle_v2(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags)
{
    Context *context;
    Region *region;
    TRY(context_current(&context));
    TRY(require_pointer(address));
    TRY(require_flags(flags, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    pthread_mutex_lock(&lock);
    CUresult result = open_memory(&handle, context, &region);
    pthread_mutex_unlock(&lock);
    return result == CUDA_SUCCESS ? ANSWER(address, to_address(region->base)) : result;
}

CUresult cpu_cuIpcCloseMemHandle(CUdeviceptr address)
{
    Context *context;
    Region *region;
    TRY(context_current(&context));
    TRY(region_find_start(address, REGION_IMPORTED, &region));
    TRY(context_wait(context));
    pthread_mutex_lock(&lock);
    unsigned count = 0;
    for (size_t i = 0; i < openings.count; i++)
        if (openings.items[i].region_id == region->object.id)
            count = --openings.items[i].count;
    if (!count)
        region_set_allocated(region, false);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_heddleLendMemory(void *base, size_t size)
{
    Region *region;
    Context *context;
    TRY(driver_check());
    TRY(region_enter(REGION_LENT, base, size, NULL, &region));
    if (context_peek(&context) == CUDA_SUCCESS)
        region->device = context->device;
    return CUDA_SUCCESS;
}

CUresult cpu_heddleTakeBackMemory(void *base)
{
    Region *region;
    TRY(region_find_start(to_address(base), REGION_LENT, &region));
    region_set_allocated(region, false);
    return CUDA_SUCCESS;
}

/* ---- Events ---- */

static Counters *counters_of(const Event *event) { return (Counters *)event->shared->base; }

CUresult cpu_cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    TRY(object_check(event, OBJECT_EVENT));
    TRY(require_pointer(handle));
    if (!(event->flags & CU_EVENT_INTERPROCESS) || (event->shared && event->shared->kind == REGION_IMPORTED))
        return refuse(CUDA_ERROR_INVALID_HANDLE, "the event was not created to be shared");
    if (!event->shared) {
        Region *region;
        TRY(region_new(REGION_DEVICE, sizeof(Counters), NULL, &region));
        memset(region->base, 0, sizeof(Counters));
        event->shared = region;
    }
    return ipc_export(event->shared, handle->reserved);
}

CUresult cpu_cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    Region *region;
    TRY(context_check());
    TRY(ipc_import(handle.reserved, NULL, &region));
    CUresult result = cpu_cuEventCreate(event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS)
        (*event)->shared = region;
    else
        region_set_allocated(region, false);
    return result;
}

CUresult ipc_record(Event *event, Stream *stream)
{
    Counters *counters = counters_of(event);
    return cpu_cuStreamWriteValue64_v2(stream, to_address(&counters->completed), ++counters->recorded, 0);
}

CUresult ipc_await(Event *event, Stream *stream)
{
    Counters *counters = counters_of(event);
    return cpu_cuStreamWaitValue64_v2(stream, to_address(&counters->completed), counters->recorded,
                                      CU_STREAM_WAIT_VALUE_GEQ);
}

CUresult ipc_finish(Event *event, bool wait)
{
    Counters *counters = counters_of(event);
    for (uint64_t wanted = counters->recorded; counters->completed < wanted;) {
        TRY(wait ? context_status(event->object.context) : CUDA_ERROR_NOT_READY);
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    return CUDA_SUCCESS;
}
