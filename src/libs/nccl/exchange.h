/* Messages between ranks, which are posted together and then awaited. They move without help from the rank that posted
 * them first. A wait that can never end fails the team, and names the rank at fault. */
#pragma once
#include "libs/nccl/team.h"

struct Message {
    void *bytes;
    size_t size;
    int peer;
    Direction direction;
    bool borrows;

    /* The exchange's. */
    uint64_t index;
    _Atomic enum { MESSAGE_POSTED, MESSAGE_MATCHED, MESSAGE_DONE } state;
    Request *request; /* For a peer in another process. */
    Message *lender, *next, *next_unmatched;
};

/* Set the first three members. */
typedef struct {
    Member *member;
    Channel channel;
    const char *call; /* For error messages. */
    Message *messages;
} Exchange;

void exchange_send(Exchange *exchange, int peer, const void *bytes, size_t size);
void exchange_receive(Exchange *exchange, int peer, void *bytes, size_t size);

/* A receive of at most TRANSPORT_MAX_BYTES that needs no copy from a peer in this process. After exchange_wait, the
 * message's `bytes` are either `room` or the sender's own. It is NULL only if the wait will fail. */
const Message *exchange_borrow(Exchange *exchange, int peer, void *room, size_t size);

/* False if the team has failed. */
bool exchange_wait(Exchange *exchange);

/* Gives back what it borrowed, withdraws what is not done, and leaves the exchange empty. */
void exchange_end(Exchange *exchange);

static inline bool exchange_finish(Exchange *exchange)
{
    bool is_done = exchange_wait(exchange);
    exchange_end(exchange);
    return is_done;
}

/* Each rank's `size` bytes go to all ranks' `everyone`, in the order of ranks. */
bool exchange_with_all(Exchange exchange, const void *own, void *everyone, size_t size);
