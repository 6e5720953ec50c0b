/* Streams and events. */
#pragma once
#include "driver/context.h"

typedef struct CUstream_st Stream;
typedef struct CUevent_st Event;
typedef struct Capture Capture;

/* A place in a capture: the nodes that the next node will depend on. Guarded by the captures' lock. */
typedef struct {
    Capture *_Atomic capture; /* NULL outside a capture. */
    Link link;                /* In that capture's list. */
    bool is_stream;
    atomic_bool is_over; /* An event was last recorded in a capture that has ended. */
    VECTOR(CUgraphNode) nodes;
    VECTOR(CUgraphEdgeData) edges;
} Frontier;

/* The attributes of a stream or of a kernel node. They tune a GPU, so they are only kept. */
typedef struct {
    CUaccessPolicyWindow window;
    CUsynchronizationPolicy sync_policy;
    int priority;
    CUlaunchMemSyncDomainMap domain_map;
    CUlaunchMemSyncDomain domain;
    unsigned carveout;
} Hints;

CUresult hints_get(const Hints *hints, CUlaunchAttributeID id, CUlaunchAttributeValue *value);
CUresult hints_set(Hints *hints, CUlaunchAttributeID id, const CUlaunchAttributeValue *value);

struct CUstream_st {
    Object object;
    QueueKind kind;
    Queue *queue;
    Hints hints;
    Frontier frontier;
};

struct CUevent_st {
    Object object;
    unsigned flags;
    Work *work;     /* Its last record, if that was not captured. */
    Region *shared; /* Takes the place of `work` once the event is shared with other processes. */
    Frontier frontier;
};

/* NULL if memory ran out. */
Stream *stream_new(Context *context, QueueKind kind);

/* The stream that a handle stands for. Fails if its context has faulted. */
CUresult stream_find(CUstream handle, Stream **stream);

/* The same, for a call that orders work: it also fails if that would tie the legacy stream to a capture. */
CUresult stream_use(CUstream handle, Stream **stream);

static inline bool stream_captures(const Stream *stream) { return stream->frontier.capture != NULL; }

/* stream_use, and then action_make. An action that is refused makes a capture invalid. */
CUresult stream_prepare(CUstream handle, const CUgraphNodeParams *description, Stream **stream, Action *action);

/* Queues or captures the action, which it takes over. With `wait`, a queued action is done on return. */
CUresult stream_issue(Stream *stream, Action *action, const CUgraphNodeParams *description, bool wait);

/* stream_prepare and stream_issue. */
CUresult stream_submit(CUstream handle, const CUgraphNodeParams *description);

/* For issuers: does what an action means at the time of its issue, such as binding an event. Needs one edge. */
void stream_take_effect(Work *work);
