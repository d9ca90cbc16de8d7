#include "sync/sections.h"

#include "base/error.h"
#include "calls/outermost.h"
#include "query/scan.h"

typedef struct {
    const TlTrace *trace;
    const TlSectionRule *rule;
    GArray *sections, *losses;
    gint64 *since; /* by thread; TL_UNKNOWN outside */
} Finder;

/* An end among lost events must not stretch the section over the next ones. */
static void end_section(Finder *finder, guint32 thread, gint64 time, gboolean partial)
{
    TlRange when = {finder->since[thread], MAX(time, finder->since[thread])};
    gint64 lost = tl_first_loss(finder->trace, finder->losses, thread, when);
    TL_APPEND(finder->sections, TlSection, {when.begin, lost == TL_UNKNOWN ? when.end : lost},
              thread, partial || lost != TL_UNKNOWN);
    finder->since[thread] = TL_UNKNOWN;
}

static gboolean see_mark(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Finder *finder = data;
    guint32 thread = tl_event_thread(finder->trace, event);
    gboolean inside = finder->since[thread] != TL_UNKNOWN;
    if (thread < TL_FIRST_TASK ||
        !tl_filter_matches(inside ? finder->rule->end : finder->rule->begin, event, payload))
        return TRUE;
    if (inside)
        end_section(finder, thread, event->time, FALSE);
    else
        finder->since[thread] = event->time;
    return TRUE;
}

static void find_by_marks(Finder *finder, GCancellable *cancellable)
{
    const TlTrace *trace = finder->trace;
    g_autofree guint8 *wanted = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        wanted[id] = tl_filter_admits_class(finder->rule->begin, id) ||
                     tl_filter_admits_class(finder->rule->end, id);
    tl_scan(trace, TL_MAX_TIME, wanted, see_mark, finder, cancellable);
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++)
        if (finder->since[thread] != TL_UNKNOWN)
            end_section(finder, thread, tl_thread_life(trace, tl_trace_thread(trace, thread)).end,
                        TRUE);
}

static gboolean add_call(const TlSpan *call, gpointer sections)
{
    TL_APPEND(sections, TlSection, .when = call->when, .thread = call->thread,
              .partial = (call->flags & TL_CALL_PARTIAL) != 0);
    return TRUE;
}

static int compare_sections(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlSection *)a)->when.begin, ((const TlSection *)b)->when.begin);
}

GArray *tl_sections_find(const TlTrace *trace, const TlSectionRule *rule, GCancellable *cancellable,
                         GError **error)
{
    if (rule->function ? rule->begin || rule->end : !rule->begin || !rule->end) {
        tl_fail(error, TL_ERROR_USAGE,
                "name the section either with --begin and --end, or with --function");
        return NULL;
    }
    g_autoptr(GArray) losses = tl_losses_of(trace, G_MAXUINT64);
    g_autoptr(TlFunctions) functions =
        rule->function ? tl_functions_new(trace, rule->symbols) : NULL;
    g_autoptr(TlCalls) calls =
        functions ? tl_calls_new(trace, functions, cancellable, error) : NULL;
    if (functions && !calls)
        return NULL;
    g_autofree gint64 *since = g_new(gint64, trace->threads->len);
    for (guint32 i = 0; i < trace->threads->len; i++)
        since[i] = TL_UNKNOWN;
    Finder finder = {trace, rule, TL_ARRAY_NEW(TlSection), losses, since};
    if (calls)
        tl_calls_visit_outermost(calls, trace, rule->function, tl_trace_everything(trace), add_call,
                                 finder.sections, cancellable);
    else
        find_by_marks(&finder, cancellable);
    g_array_sort(finder.sections, compare_sections);
    return finder.sections;
}
