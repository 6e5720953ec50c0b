/* Errors that travel to a caller, and messages that go to standard error. */
#pragma once
#include "base/base.h"

typedef enum {
    ERROR_NONE,
    ERROR_INVALID,     /* The input is wrong. */
    ERROR_UNSUPPORTED, /* The input is right, and needs something that Heddle lacks. */
    ERROR_VERSION,     /* The input is in a newer format than Heddle reads. */
    ERROR_NOT_FOUND,
    ERROR_MEMORY,
    ERROR_SYSTEM,
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1020];
} Error;

/* Fills in `error`, unless that is NULL, and returns false. */
bool error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* Writes "heddle: MESSAGE" as one line. */
void diag_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same, but only the first time that this line runs. */
#define DIAG_SAY_ONCE(...)                                   \
    do {                                                     \
        static bool said;                                    \
        if (!__atomic_test_and_set(&said, __ATOMIC_RELAXED)) \
            diag_say(__VA_ARGS__);                           \
    } while (0)

/* Whether HEDDLE_LOG, a list separated by commas, holds `topic` or "all". */
bool diag_logging(const char *topic);

/* Writes "heddle: TOPIC: MESSAGE" if the topic is being logged. */
void diag_log(const char *topic, const char *format, ...) PRINTF_LIKE(2, 3);
