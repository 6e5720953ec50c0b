/* Big-endian Patricia trees (Okasaki and Gill, "Fast Mergeable Integer Maps", 1998), with counted references. */
#include "check/knowledge.h"

#include <stdatomic.h>
#include <stdlib.h>

struct Knowledge {
    _Atomic uint32_t references;
    uint32_t time; /* Of a leaf. */
    uint64_t key;  /* Of a branch: any that lies under it. */
    uint64_t bit;  /* The highest in which its keys differ; 0 in a leaf. */
    Knowledge *sides[2];
};

static Knowledge *keep(Knowledge *node)
{
    if (node)
        atomic_fetch_add_explicit(&node->references, 1, memory_order_relaxed);
    return node;
}

static void drop(Knowledge *node)
{
    if (!node || --node->references)
        return;
    drop(node->sides[0]);
    drop(node->sides[1]);
    free(node);
}

/* Takes over both sides. Without memory, the second is forgotten. */
static Knowledge *branch(uint64_t bit, Knowledge *low, Knowledge *high)
{
    Knowledge *node = malloc(sizeof *node);
    if (!node) {
        drop(high);
        return low;
    }
    *node = (Knowledge){.references = 1, .key = low->key, .bit = bit, .sides = {low, high}};
    return node;
}

static Knowledge *join(Knowledge *a, Knowledge *b)
{
    if (!a || !b || a == b)
        return keep(a ? a : b);
    if (a->bit < b->bit)
        return join(b, a);
    uint64_t difference = a->key ^ b->key;
    if (difference && difference / 2 >= a->bit) {
        uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(difference));
        return a->key & bit ? branch(bit, keep(b), keep(a)) : branch(bit, keep(a), keep(b));
    }
    if (!a->bit)
        return keep(a->time >= b->time ? a : b);

    bool is_level = a->bit == b->bit, side = b->key & a->bit;
    Knowledge *low = join(a->sides[0], is_level ? b->sides[0] : side ? NULL : b);
    Knowledge *high = join(a->sides[1], is_level ? b->sides[1] : side ? b : NULL);
    Knowledge *same = low == a->sides[0] && high == a->sides[1]   ? a
                      : low == b->sides[0] && high == b->sides[1] ? b
                                                                  : NULL;
    if (!same)
        return branch(a->bit, low, high);
    drop(low);
    drop(high);
    return keep(same);
}

uint32_t knowledge_time(const Knowledge *node, uint64_t key)
{
    while (node && node->bit)
        node = node->sides[(key & node->bit) != 0];
    return node && node->key == key ? node->time : 0;
}

/* Where the two are equal, the other's parts are kept, so that they come to be shared. */
void knowledge_learn(Knowledge **into, Knowledge *other)
{
    if (!other || other == *into)
        return;
    Knowledge *joined = join(other, *into);
    drop(*into);
    *into = joined;
}

void knowledge_note(Knowledge **into, uint64_t key, uint32_t time)
{
    Knowledge *leaf = time > knowledge_time(*into, key) ? malloc(sizeof *leaf) : NULL;
    if (!leaf)
        return;
    *leaf = (Knowledge){.references = 1, .time = time, .key = key};
    knowledge_learn(into, leaf);
    drop(leaf);
}

void knowledge_forget(Knowledge **into)
{
    drop(*into);
    *into = NULL;
}
