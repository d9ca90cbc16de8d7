/* What to record to find something out, with each tracer. The record command, the recipes of the
 * manual and the advice of the health report all come from this table. */
#pragma once

#include "base/class.h"

typedef enum { TL_LTTNG, TL_PERF, TL_FTRACE, TL_TRACERS } TlTracer;

typedef enum {
    TL_TOPIC_THREADS = 1 << 0,
    TL_TOPIC_LOCKS = 1 << 1,
    TL_TOPIC_FILES = 1 << 2,
    TL_TOPIC_CALLS = 1 << 3,
    TL_TOPIC_SPANS = 1 << 4,
    TL_TOPIC_NETWORK = 1 << 5,
} TlTopic;

/* As --with and --for take them; a topic's index is the number of its bit. Both end with NULL. */
extern const char *const tl_tracer_names[], *const tl_topic_names[];

#define TL_ALL_SYSCALLS "--syscall"

/* Events that go together. Lists have commas between. */
typedef struct {
    guint topics;                   /* TlTopic: those that need it */
    const char *kernel[TL_TRACERS]; /* NULL if that tracer has none */
    const char *user, *preload; /* LTTng's user-space events, and the libraries that emit them */
    gboolean only_x86;
    guint since_linux; /* major × 1000 + minor, or 0 */

    /* TL_ROLE_BIT() of the events, of which any will do, and what follows if a trace has none. */
    guint64 roles;
    const char *when_missing; /* untranslated */
} TlIngredient;

/* Ends with one that has no topics. */
extern const TlIngredient tl_ingredients[];

/* Adds the arguments by which a tracer's command takes a list of its kernel events. */
void tl_add_event_arguments(GStrvBuilder *command, TlTracer tracer, const char *events);
/* Such as "Record them with “perf record -a -e sched:sched_switch”." */
char *tl_ingredient_advice(const TlIngredient *ingredient, TlTracer tracer);
/* As a shell would take it, with quotes only where they are needed. */
char *tl_command_text(const char *const *command);
