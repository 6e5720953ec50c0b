/* A handler that the application installs over ours often passes on what it does not want, back to ours. So each time
 * that we step ahead of one we use another function, which knows its own successor, and no chain is a circle. */
#include "cpu/signals.h"

#include "cpu/host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define LAYERS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

enum { HANDLER_STACK_SIZE = 256 << 10 };

typedef void Handler(int number, siginfo_t *info, void *context);

#define X(layer) static Handler handle_##layer;
LAYERS(X)
#undef X
#define X(layer) handle_##layer,
static Handler *const handlers[] = {LAYERS(X)};
#undef X

static const int caught[] = {SIGSEGV, SIGBUS, SIGILL};

static struct Chain {
    struct sigaction successors[COUNT_OF(handlers)];
    unsigned layers;
} chains[COUNT_OF(caught)];

static FaultCatcher *_Atomic catcher;

static bool was_sent(const siginfo_t *info) { return info->si_code <= 0; }

/* Does what the system would have done, had `action` been installed. */
static void pass_on(struct sigaction *action, int number, siginfo_t *info, void *context)
{
    struct sigaction next = *action;
    if (next.sa_handler == SIG_IGN && was_sent(info))
        return;
    if (next.sa_handler == SIG_DFL || next.sa_handler == SIG_IGN) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (was_sent(info)) /* A fault comes again by itself. */
            raise(number);
        return;
    }
    if (next.sa_flags & SA_RESETHAND)
        action->sa_handler = SIG_DFL;
    if (!(next.sa_flags & SA_NODEFER))
        sigaddset(&next.sa_mask, number);
    pthread_sigmask(SIG_BLOCK, &next.sa_mask, NULL);
    if (next.sa_flags & SA_SIGINFO)
        next.sa_sigaction(number, info, context);
    else
        next.sa_handler(number);
}

static void handle(unsigned layer, int number, siginfo_t *info, void *context)
{
    if (info && context && !was_sent(info) && catcher(info, context))
        return;
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (caught[i] == number)
            pass_on(&chains[i].successors[layer], number, info ? info : &(siginfo_t){0}, context);
}

#define X(layer) \
    static void handle_##layer(int number, siginfo_t *info, void *context) { handle(layer, number, info, context); }
LAYERS(X)
#undef X

static bool is_ours(int number, struct sigaction *current)
{
    sigaction(number, NULL, current);
    for (size_t layer = 0; layer < COUNT_OF(handlers); layer++)
        if (current->sa_sigaction == handlers[layer])
            return current->sa_flags & SA_SIGINFO;
    return false;
}

static void step_ahead(int number, struct Chain *chain)
{
    struct sigaction current;
    if (is_ours(number, &current))
        return;
    unsigned layer = 0;
    while (layer < COUNT_OF(handlers) && handlers[layer] != current.sa_sigaction)
        layer++;
    if (layer == COUNT_OF(handlers)) { /* Otherwise signal() has put ours back, without its flags. */
        /* Layer 0 leads to the process's first handler. The others are used again in turn. */
        layer = chain->layers ? 1 + (chain->layers - 1) % (COUNT_OF(handlers) - 1) : 0;
        chain->layers++;
        chain->successors[layer] = current;
    }
    struct sigaction ours = {.sa_sigaction = handlers[layer], .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(number, &ours, NULL);
}

void signals_catch(FaultCatcher *wanted)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct sigaction current;
    if (is_ours(SIGSEGV, &current)) /* One system call; nobody takes the others without this one. */
        return;
    pthread_mutex_lock(&lock);
    catcher = wanted;
    for (size_t i = COUNT_OF(caught); i-- > 0;)
        step_ahead(caught[i], &chains[i]);
    pthread_mutex_unlock(&lock);
}

static pthread_key_t stack_key;

static void free_stack(void *stack)
{
    stack_t current;
    if (!sigaltstack(NULL, &current) && current.ss_sp == stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, HANDLER_STACK_SIZE);
}

static void make_stack_key(void) { pthread_key_create(&stack_key, free_stack); }

void signals_prepare_thread(void)
{
    static _Thread_local bool prepared;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (prepared)
        return;
    prepared = true;
    stack_t current;
    if (sigaltstack(NULL, &current) || !(current.ss_flags & SS_DISABLE))
        return;
    char *stack = host_reserve(HANDLER_STACK_SIZE);
    if (!stack)
        return;
    pthread_once(&once, make_stack_key);
    pthread_setspecific(stack_key, stack);
    if (host_commit(stack, HANDLER_STACK_SIZE, false))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = HANDLER_STACK_SIZE}, NULL);
}
