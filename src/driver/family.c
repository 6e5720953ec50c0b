#include "driver/family.h"

#include "driver/module.h"
#include "driver/observer.h"

typedef struct Follower {
    Child *child;
    struct Follower *next;
} Follower;

struct Child {
    Action action;
    Family *family;
    bool in_tail;
    _Atomic unsigned waits;
    Follower *followers;
    Follower edges[2]; /* Its places in the lists of those that it follows. */
    Child *next_root;
    void *tool;
    union {
        Task task;
        Grid grid;
        Transfer transfer;
    };
};

Family *family_of(Grid *grid)
{
    Family *family = grid->family, *none = NULL;
    if (family || !(family = calloc(1, sizeof *family)))
        return family;
    pthread_mutex_init(&family->lock, NULL);
    family->parent = grid;
    if (!atomic_compare_exchange_strong(&grid->family, &none, family))
        free(family);
    return grid->family;
}

static void follow(Child *child, Child *before)
{
    if (!before)
        return;
    OBSERVE(children_ordered, before->tool, child->tool);
    Follower *edge = &child->edges[child->waits++];
    *edge = (Follower){child, before->followers};
    before->followers = edge;
}

bool family_add(Family *family, Mark *stream, Child *also, Action *action)
{
    Child *child = calloc(1, sizeof *child);
    if (!child) {
        action_drop(action);
        return false;
    }
    child->action = *action;
    child->family = family;
    child->in_tail = stream == &family->tail;
    child->tool = observer.spawned ? observer.spawned(family->parent, action, child->in_tail) : NULL;
    family->unfinished++;
    family->before_tail += !child->in_tail;
    follow(child, stream ? stream->last : NULL);
    follow(child, also);
    if (stream)
        stream->last = child;
    if (child->in_tail && !family->first_of_tail) {
        family->first_of_tail = child;
    } else if (!child->waits) {
        child->next_root = family->roots;
        family->roots = child;
    }
    return true;
}

static void finish_child(Child *child);

static void after_transfer(Task *task) { finish_child(CONTAINER_OF(task, Child, task)); }

/* An empty action is a transfer of nothing, and so is any transfer after a fault. */
static void start(Child *child)
{
    const Grid *parent = child->family->parent;
    OBSERVE(child_started, child->tool, &child->action);
    if (child->action.kind == ACTION_KERNEL) {
        family_launch(&child->grid, &child->action, parent->owner, child->tool);
        return;
    }
    if (child->action.kind != ACTION_EMPTY && !*cpu_device_stopped(parent->device))
        child->transfer = child->action.transfer;
    transfer_prepare(&child->transfer);
    child->task.done = after_transfer;
    workers_submit(&child->task);
}

/* The grid and all that it launched have finished. Returns it if it is itself a child. */
static Child *finish_grid(Grid *grid)
{
    Work *work = grid->owner;
    free(grid->family);
    if (grid != &work->grid)
        return CONTAINER_OF(grid, Child, grid);
    work_finish(work);
    return NULL;
}

/* Goes up through the ancestors that finish with it, which after a chain of tail launches are many. */
static void finish_child(Child *child)
{
    while (child) {
        Family *family = child->family;
        OBSERVE(child_finished, child->tool, &child->action);
        for (Follower *edge = child->followers, *next; edge; edge = next) {
            next = edge->next;
            if (--edge->child->waits == 0)
                start(edge->child);
        }
        if (!child->in_tail && --family->before_tail == 0 && family->first_of_tail)
            start(family->first_of_tail);
        action_drop(&child->action);
        free(child);
        child = --family->unfinished ? NULL : finish_grid(family->parent);
    }
}

static void after_blocks(Task *task)
{
    Grid *grid = CONTAINER_OF(task, Grid, task);
    Family *family = grid->family;
    OBSERVE(landed, grid);
    if (family)
        arena_free(&family->arena);
    if (!family || !family->unfinished) {
        finish_child(finish_grid(grid));
        return;
    }
    /* They were listed last first. Once the last has started, the family may be gone. */
    Child *roots = family->roots ? NULL : family->first_of_tail;
    for (Child *child = family->roots, *next; child; child = next) {
        next = child->next_root;
        child->next_root = roots;
        roots = child;
    }
    for (Child *next; roots; roots = next) {
        next = roots->next_root;
        start(roots);
    }
}

void family_launch(Grid *grid, const Action *action, void *owner, void *tool)
{
    const Launch *launch = &action->launch;
    *grid = (Grid){
        .device = action->context->cpu,
        .code = launch->code,
        .nctaid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .ntid = {launch->block[0], launch->block[1], launch->block[2]},
        .dynamic_shared_size = launch->shared_size,
        .params = action_bytes(action),
        .symbols = launch->function->module->addresses,
        .runtime = device_runtime,
        .owner = owner,
        .tool = tool,
        .cooperative = launch->cooperative,
    };
    grid_prepare(grid);
    grid->task.done = after_blocks;
    OBSERVE(launched, grid, action);
    workers_submit(&grid->task);
}
