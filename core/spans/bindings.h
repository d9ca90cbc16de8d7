/* What the events of each class do to spans: the rules, resolved for one trace. */
#pragma once

#include "query/filter.h"
#include "spans/rules.h"

#include <gio/gio.h>

typedef enum {
    TL_BINDING_END, /* first, so that one event can end a span and begin the next */
    TL_BINDING_BEGIN,
    TL_BINDING_REGISTER,
    TL_BINDING_MESSAGE, /* an atrace mark, or one of a guessed pair */
} TlBindingKind;

typedef struct {
    TlBindingKind kind;
    const TlSpanRule *rule;
    guint32 rule_number;
    const TlFilter *filter; /* that an event must match, or NULL */
    /* Indexes of the class's fields, or -1. A message is in @label. */
    int label, key, call_time, return_time;
    gboolean has_atrace, is_unfinished;
} TlBinding;

/* What a message of a guessed pair does. */
typedef struct {
    const char *name;
    gboolean begins;
} TlPairMessage;

typedef struct {
    GArray **by_class;    /* TlBinding, or NULL */
    GHashTable *messages; /* from a message to its TlPairMessage */
    TlFilter *begin, *end;

    /* Private. */
    guint n_classes;
    GPtrArray *rules;
} TlBindings;

/* For the user's @own rule, or if that is NULL for the automatic ones. Fails with TL_ERROR_USAGE if
 * @own does not suit the trace. */
TlBindings *tl_bindings_new(const TlTrace *trace, const TlSpanRule *own, GCancellable *cancellable,
                            GError **error);
void tl_bindings_free(TlBindings *bindings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBindings, tl_bindings_free)

/* FALSE if the automatic rules can find nothing. It reads nothing from the disk. */
gboolean tl_trace_may_have_spans(const TlTrace *trace);
