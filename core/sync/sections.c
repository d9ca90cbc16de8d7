#include "sync/sections.h"

#include "base/error.h"
#include "calls/frames.h"
#include "query/scan.h"

typedef struct {
    const TlTrace *trace;
    const TlSectionRule *rule;
    GArray *sections, *losses;
    TlFunctions *functions;
    gint64 *since;  /* by thread; TL_UNKNOWN outside */
    guint32 *depth; /* by thread, of a function that recurs */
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

/* A C++ function may be named without its parameters. */
static gboolean is_wanted(const Finder *finder, const TlFrame *frame)
{
    const char *name =
                   TL_AT(tl_functions_list(finder->functions), TlFunction, frame->function)->name,
               *wanted = finder->rule->function;
    return frame->thread >= TL_FIRST_TASK && g_str_has_prefix(name, wanted) &&
           strchr("(", name[strlen(wanted)]);
}

static void enter(guint32 stack, const TlFrame *frame, gpointer data)
{
    Finder *finder = data;
    if (is_wanted(finder, frame))
        finder->depth[frame->thread]++;
}

static void leave(guint32 stack, const TlFrame *frame, gpointer data)
{
    Finder *finder = data;
    if (is_wanted(finder, frame) && --finder->depth[frame->thread] == 0)
        TL_APPEND(finder->sections, TlSection, frame->when, frame->thread, frame->partial);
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
    g_autofree gint64 *since = g_new(gint64, trace->threads->len);
    g_autofree guint32 *depth = g_new0(guint32, trace->threads->len);
    for (guint32 i = 0; i < trace->threads->len; i++)
        since[i] = TL_UNKNOWN;
    Finder finder = {trace, rule, TL_ARRAY_NEW(TlSection), losses, functions, since, depth};
    if (rule->function)
        tl_frames_walk(trace, functions, &(TlFrameVisitor){enter, leave, &finder}, cancellable);
    else
        find_by_marks(&finder, cancellable);
    g_array_sort(finder.sections, compare_sections);
    return finder.sections;
}
