#include "calls/samples.h"

#include "calls/chains.h"
#include "calls/sampled-events.h"
#include "query/scan.h"

#include <glib/gi18n.h>

typedef struct {
    TlProfile *profile;
    const TlTrace *trace;
    TlFunctions *functions;
    GArray *frames; /* guint32 functions, the innermost first */
    const guint8 *classes;
    gulong n_cut_short;
    gboolean by_process;
} Builder;

static gboolean add_sample(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Builder *builder = data;
    const TlTrace *trace = builder->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    if (!builder->classes[event->class_id])
        return TRUE;
    guint32 thread = tl_event_thread(trace, event);
    guint32 process = builder->by_process ? tl_trace_thread(trace, thread)->process : TL_NOBODY,
            node = 0;
    gboolean whole = tl_chain_of_sample(trace, builder->functions, event, payload, builder->frames);
    for (guint i = builder->frames->len; i-- > 0;) {
        node =
            tl_profile_child(builder->profile, node, *TL_AT(builder->frames, guint32, i), process);
        TlCallTotals *totals = &tl_profile_node(builder->profile, node)->totals;
        totals->partial |= !whole && i + 1 == builder->frames->len;
        if (G_UNLIKELY(totals->longest.begin == TL_UNKNOWN))
            tl_call_totals_note(totals, (TlRange){event->time, event->time}, thread);
    }
    /* No real period is so long that the sums could overflow. */
    guint64 period = tl_slot_integer(class, TL_SLOT_PERIOD, payload, 1);
    gint64 longest = G_MAXINT64 / 2 / (gint64)(trace->n_events + 1);
    tl_cost_add(&tl_profile_node(builder->profile, node)->totals.self,
                &(TlCost){.weight = (gint64)MIN(period, (guint64)longest), .samples = 1});
    builder->n_cut_short += !whole;
    return TRUE;
}

void tl_profile_add_samples(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                            gboolean by_process, TlFunctions *functions, GCancellable *cancellable)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *classes = tl_sampled_classes(trace, profile->event);
    Builder builder = {.profile = profile,
                       .trace = trace,
                       .functions = functions,
                       .frames = frames,
                       .classes = classes,
                       .by_process = by_process};
    profile->weight_is_time = g_str_has_prefix(profile->event, "cpu-clock") ||
                              g_str_has_prefix(profile->event, "task-clock") ||
                              g_str_has_prefix(profile->event, "offcpu-time");
    tl_query_visit(query, trace, add_sample, &builder, cancellable);
    if (builder.n_cut_short)
        tl_profile_add_note(profile,
                            ngettext("%lu stack could not be unwound to its start: a binary is "
                                     "missing, or perf copied too little.",
                                     "%lu stacks could not be unwound to their start: a binary is "
                                     "missing, or perf copied too little.",
                                     builder.n_cut_short),
                            builder.n_cut_short);
}
