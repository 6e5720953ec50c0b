#include "check/origin.h"

#include "base/map.h"
#include "check/finding.h"

#include <pthread.h>

enum { MAX_ORIGINS = 1 << 16 };

typedef struct {
    uint64_t key[4];
    uint32_t index;
    FindingRecord example;
    FindingRecord *_Atomic record; /* Once it has been reported. */
} Origin;

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Map by_key;
    Origin *_Atomic all[MAX_ORIGINS];
    uint32_t count;
} origins = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Origin *origin_at(uint32_t origin)
{
    uint32_t index = MAX_ORIGINS - origin / 2;
    return index < MAX_ORIGINS ? origins.all[index] : NULL;
}

static uint64_t place_of(const Party *party) { return (uint64_t)party->name << 32 | party->site; }

/* With no room for another, the value counts as defined. */
uint32_t origin_new(const FindingRecord *example)
{
    const Target *target = &example->target;
    Origin wanted = {.key = {place_of(&example->parties[0]), place_of(&example->parties[1]),
                             (uint64_t)target->name << 32 | target->made.stack, target->kind}};
    pthread_mutex_lock(&origins.lock);
    Origin *origin = map_get_bytes(&origins.by_key, wanted.key, sizeof wanted.key);
    if (!origin && origins.count < MAX_ORIGINS && (origin = arena_copy(&origins.arena, &wanted, sizeof wanted))) {
        origin->example = *example;
        origin->index = origins.count++;
        origins.all[origin->index] = origin;
        map_put_bytes(&origins.arena, &origins.by_key, origin->key, sizeof origin->key, origin);
    }
    pthread_mutex_unlock(&origins.lock);
    return origin ? (MAX_ORIGINS - origin->index) * 2 | ORIGIN_COPIED : 0;
}

uint32_t origin_moved(uint32_t origin, const Party *reader)
{
    const Origin *from = origin_at(origin);
    if (!from)
        return 0;
    FindingRecord example = from->example;
    example.parties[1] = *reader;
    example.parties[1].deed = DEED_MOVE;
    return origin_new(&example);
}

void origin_report(uint32_t origin, const Party *use)
{
    Origin *from = origin_at(origin);
    if (from && from->record) {
        from->record->count++;
    } else if (from) {
        FindingRecord example = from->example;
        example.parties[2] = *use;
        from->record = finding_report(&example);
    }
}
