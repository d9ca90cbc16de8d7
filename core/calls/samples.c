#include "calls/samples.h"

#include "calls/printed.h"
#include "calls/sampled-events.h"
#include "query/scan.h"
#include "symbols/unwind.h"

#include <glib/gi18n.h>

typedef struct {
    TlProfile *profile;
    const TlTrace *trace;
    TlFunctions *functions;
    GArray *chain;  /* guint64 */
    GArray *frames; /* guint32 functions, the innermost first */
    const guint8 *classes;
    gulong n_cut_short;
    gboolean by_process;
} Builder;

/* If the sample has a copy of the stack, the user part of the chain is unwound from that copy.
 * Returns FALSE if the unwinding stopped early. */
static gboolean read_chain(Builder *builder, const TlClass *class, TlPayload payload,
                           guint32 program, gint64 time)
{
    TlPayload stored = tl_slot_bytes(class, TL_SLOT_CHAIN, payload);
    guint width = class->fields[class->slots[TL_SLOT_CHAIN]].width, length = stored.size / width;
    gboolean unwinds = tl_slot_bytes(class, TL_SLOT_STACK, payload).size > 0;
    guint64 *chain = (guint64 *)(void *)g_array_set_size(builder->chain, length)->data;
    guint user = length;
    for (guint i = 0; i < length; i++) {
        chain[i] = tl_load_integer(stored.data + (gsize)i * width, width, FALSE);
        user = chain[i] == TL_CHAIN_USER ? MIN(user, i) : user;
    }
    if (!unwinds)
        return TRUE;
    g_autoptr(GArray) unwound = TL_ARRAY_NEW(guint64);
    TL_APPEND(unwound, guint64, TL_CHAIN_USER);
    gboolean whole =
        tl_unwind(tl_functions_symbols(builder->functions), program, time, class, payload, unwound);
    if (unwound->len > 1)
        g_array_append_vals(g_array_set_size(builder->chain, user), unwound->data, unwound->len);
    return whole;
}

static void name_frames(Builder *builder, guint32 host, guint32 program, gint64 time)
{
    gboolean in_kernel = FALSE, is_return = FALSE;
    guint32 *frames =
        (guint32 *)(void *)g_array_set_size(builder->frames, builder->chain->len)->data;
    guint count = 0;
    TL_FOREACH (guint64, address, builder->chain) {
        if (*address >= TL_CHAIN_FIRST_MARK) {
            in_kernel = *address != TL_CHAIN_USER;
            is_return = FALSE;
        } else if (*address || !count) {
            /* A call may be its function's last instruction, and return into the next one. */
            guint64 inside = *address - is_return;
            frames[count++] =
                in_kernel ? tl_functions_in_kernel(builder->functions, host, inside)
                          : tl_functions_in_program(builder->functions, program, inside, time);
            is_return = TRUE;
        }
    }
    g_array_set_size(builder->frames, count);
    if (!count)
        TL_APPEND(builder->frames, guint32,
                  tl_functions_in_program(builder->functions, program, 0, time));
}

static gboolean add_sample(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Builder *builder = data;
    const TlTrace *trace = builder->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    if (!builder->classes[event->class_id])
        return TRUE;
    guint32 thread = tl_event_thread(trace, event),
            program = tl_thread_program_at(trace, thread, event->time);
    guint32 process = builder->by_process ? tl_trace_thread(trace, thread)->process : TL_NOBODY,
            node = 0;
    guint32 host = trace->catalog->lanes[event->lane].host;
    gboolean whole = TRUE;
    if (class->fields[class->slots[TL_SLOT_CHAIN]].kind == TL_FIELD_TEXT) {
        tl_printed_chain_frames(builder->functions, tl_slot_bytes(class, TL_SLOT_CHAIN, payload),
                                g_str_equal(class->name, "kernel_stack"), host, builder->frames);
    } else {
        whole = read_chain(builder, class, payload, program, event->time);
        name_frames(builder, host, program, event->time);
    }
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
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *classes = tl_sampled_classes(trace, profile->event);
    Builder builder = {.profile = profile,
                       .trace = trace,
                       .functions = functions,
                       .chain = chain,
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
