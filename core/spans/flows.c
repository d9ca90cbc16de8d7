#include "spans/flows.h"

#include "query/scan.h"

#include <glib/gi18n.h>

/* Past this many flows that have not ended, a new one is not followed. */
enum { MAX_OPEN_FLOWS = 1 << 20 };

typedef enum { OTHER, FLOW_BEGIN, FLOW_STEP, FLOW_END, SPAN_BEGIN } Meaning;

typedef struct {
    gint64 time;
    guint32 thread;
} Point;

typedef struct {
    gint64 last_begin; /* of a span */
    GArray *waiting;   /* the links that end at its next span, or NULL */
} Thread;

typedef struct {
    const TlTrace *trace;
    const guint8 *meanings; /* by class */
    TlSpanWriter *links;
    GHashTable *open; /* the last Point of each flow, by host and key */
    Thread *threads;
    GString *key;
} Linker;

static Meaning meaning_of(const TlClass *class)
{
    static const char *const names[] = {[FLOW_BEGIN] = "trace_event:flow_begin",
                                        [FLOW_STEP] = "trace_event:flow_step",
                                        [FLOW_END] = "trace_event:flow_end",
                                        [SPAN_BEGIN] = "trace_event:begin"};
    for (Meaning meaning = FLOW_BEGIN; meaning <= SPAN_BEGIN; meaning++)
        if (g_str_equal(class->name, names[meaning]))
            return meaning;
    return OTHER;
}

gboolean tl_trace_has_flows(const TlTrace *trace)
{
    for (guint id = 0; id < trace->n_classes; id++)
        if (meaning_of(tl_trace_class(trace, id)) == FLOW_BEGIN)
            return TRUE;
    return FALSE;
}

static TlPayload field_named(const TlClass *class, const char *name, TlPayload payload)
{
    int index = tl_class_find_field(class, name);
    return index < 0 ? (TlPayload){.data = payload.data} : tl_class_field(class, index, payload);
}

static void add_link(Linker *linker, const TlSpan *link)
{
    tl_span_writer_add_overlapping(linker->links, TL_NOBODY, link);
    tl_span_writer_add_overlapping(linker->links, link->thread, link);
    if (link->detail != link->thread)
        tl_span_writer_add_overlapping(linker->links, link->detail, link);
}

/* With TL_UNKNOWN for @end, no span came, and they end where their event is. */
static void add_waiting_links(Linker *linker, Thread *thread, gint64 end)
{
    g_autoptr(GArray) waiting = g_steal_pointer(&thread->waiting);
    if (!waiting)
        return;
    TL_FOREACH (TlSpan, link, waiting) {
        link->when.end = MAX(link->when.end, end);
        add_link(linker, link);
    }
}

/* A flow's end belongs to the next span of its thread, unless its binding point "bp" is "e", for
 * the enclosing one. */
static gboolean waits_for_span(const Linker *linker, const TlClass *class, Point to,
                               TlPayload payload)
{
    TlPayload point = field_named(class, "bp", payload);
    return linker->meanings[class->id] == FLOW_END && (point.size != 1 || point.data[0] != 'e') &&
           linker->threads[to.thread].last_begin != to.time;
}

static void see_flow(Linker *linker, const TlClass *class, Point here, TlPayload payload)
{
    Meaning meaning = linker->meanings[class->id];
    TlPayload key = field_named(class, "key", payload);
    g_string_printf(linker->key, "%u ", tl_trace_thread(linker->trace, here.thread)->host);
    g_string_append_len(linker->key, (const char *)key.data, key.size);
    Point *last = g_hash_table_lookup(linker->open, linker->key->str);
    if (last && meaning != FLOW_BEGIN) {
        TlSpan link = {.when = {.begin = last->time, .end = here.time},
                       .thread = last->thread,
                       .detail = here.thread};
        Thread *thread = &linker->threads[here.thread];
        if (waits_for_span(linker, class, here, payload))
            thread->waiting = g_array_append_val(thread->waiting ?: TL_ARRAY_NEW(TlSpan), link);
        else
            add_link(linker, &link);
    }
    if (meaning == FLOW_END)
        g_hash_table_remove(linker->open, linker->key->str);
    else if (last)
        *last = here;
    else if (g_hash_table_size(linker->open) < MAX_OPEN_FLOWS)
        g_hash_table_insert(linker->open, g_strdup(linker->key->str),
                            g_memdup2(&here, sizeof here));
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Linker *linker = data;
    Point here = {.time = event->time, .thread = tl_event_thread(linker->trace, event)};
    if (here.thread < TL_FIRST_TASK)
        return TRUE;
    if (linker->meanings[event->class_id] == SPAN_BEGIN) {
        linker->threads[here.thread].last_begin = here.time;
        add_waiting_links(linker, &linker->threads[here.thread], here.time);
    } else {
        see_flow(linker, tl_trace_class(linker->trace, event->class_id), here, payload);
    }
    return TRUE;
}

static gboolean build_flows(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    g_autofree guint8 *meanings = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        meanings[id] = meaning_of(tl_trace_class(trace, id));
    g_autofree Thread *threads = g_new(Thread, trace->threads->len);
    for (guint32 i = 0; i < trace->threads->len; i++)
        threads[i] = (Thread){.last_begin = TL_UNKNOWN};
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) key = g_string_new(NULL);
    Linker linker = {.trace = trace,
                     .meanings = meanings,
                     .links = tl_results_add_spans(build->results, "links"),
                     .open = open,
                     .threads = threads,
                     .key = key};
    tl_scan(trace, TL_MAX_TIME, meanings, see_event, &linker, build->cancellable);
    for (guint32 i = 0; i < trace->threads->len; i++)
        add_waiting_links(&linker, &threads[i], TL_UNKNOWN);
    return TRUE;
}

static gboolean open_flows(TlAnalysis *analysis, const TlTrace *trace)
{
    TlSpanLimits limits = {
        .subject = 1, .thread = trace->threads->len, .detail = trace->threads->len};
    ((TlFlows *)analysis)->links = tl_results_spans_within(analysis->results, "links", limits);
    return TRUE;
}

static const TlAnalysisClass flows_class = {
    .name = "flows",
    .title = N_("Following the flows"),
    .size = sizeof(TlFlows),
    .build = build_flows,
    .open = open_flows,
};

TlFlows *tl_flows_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    return tl_analysis_get(&flows_class, trace, NULL, cancellable, error);
}
