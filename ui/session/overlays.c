#include "session/overlays.h"

#include "calls/chart.h"
#include "paint/bands.h"
#include "paint/lock-rows.h"
#include "report/advice.h"
#include "report/overlaps.h"
#include "sync/sections.h"
#include "sync/wait-chain.h"

#include <glib/gi18n.h>

typedef struct {
    TlOverlay overlay;
    TlQuery query;
    guint32 lock;
    gboolean mutexes_only;
    guint32 holders[2]; /* if given, the lock is one that either holds in the query's range */
    TlShared *locks, *result;
    TlTrace *trace;
    TlSectionRule section;
} Request;

static TlShared *build_chart(Request *request, GCancellable *cancellable)
{
    return tl_shared_new(tl_call_chart_new(request->trace, request->query.symbols, cancellable),
                         (GDestroyNotify)tl_call_chart_free);
}

static guint32 find_held(const TlLocks *locks, const guint32 holders[2], TlRange when)
{
    guint32 lock = G_MAXUINT32;
    gint64 longest = 0;
    TL_FOREACH (TlLockSpan, hold, locks->holds) {
        gint64 length = tl_range_length(tl_range_clip(hold->when, when));
        if (length > longest && (hold->thread == holders[0] || hold->thread == holders[1])) {
            longest = length;
            lock = hold->lock;
        }
    }
    return lock;
}

static TlShared *build_lock(Request *request, GCancellable *cancellable)
{
    if (!request->locks)
        request->locks =
            tl_shared_new(tl_locks_new(request->trace, request->mutexes_only, cancellable),
                          (GDestroyNotify)tl_locks_free);
    const TlLocks *locks = request->locks->value;
    if (request->holders[0])
        request->lock = find_held(locks, request->holders, request->query.range);
    if (g_cancellable_is_cancelled(cancellable) || request->lock >= locks->locks->len)
        return NULL;
    g_autoptr(TlSymbols) symbols = tl_symbols_new(request->trace, request->query.symbols);
    return tl_shared_new(tl_lock_lane_new(locks, request->lock, symbols),
                         (GDestroyNotify)tl_lock_lane_free);
}

static TlShared *build_sections(Request *request, GCancellable *cancellable)
{
    g_autoptr(GArray) sections =
        tl_sections_find(request->trace, &request->section, cancellable, NULL);
    return sections ? tl_bands_of_sections(sections) : NULL;
}

static TlShared *build_chain(Request *request, GCancellable *cancellable)
{
    g_autoptr(GArray) steps = TL_ARRAY_NEW(TlWaitStep);
    tl_wait_chain(request->trace, request->query.thread,
                  tl_trace_clip(request->trace, request->query.range), steps, cancellable);
    return tl_bands_of_chain(request->query.thread, steps);
}

static const struct {
    TlShared *(*build)(Request *request, GCancellable *cancellable);
    TlChanges changes;
} kinds[] = {
    [TL_OVERLAY_CHART] = {build_chart, TL_CHANGED_ROWS},
    [TL_OVERLAY_LOCK] = {build_lock, TL_CHANGED_ROWS},
    [TL_OVERLAY_SECTIONS] = {build_sections, TL_CHANGED_BANDS},
    [TL_OVERLAY_CHAIN] = {build_chain, TL_CHANGED_BANDS},
};

static void build(gpointer data, GCancellable *cancellable)
{
    Request *request = data;
    request->result = kinds[request->overlay].build(request, cancellable);
}

static void replace(TlSession *session, TlOverlay overlay, TlShared *shown)
{
    if (shown == session->overlays.shown[overlay])
        return;
    tl_shared_unref(session->overlays.shown[overlay]);
    session->overlays.shown[overlay] = shown;
    tl_session_announce(session, kinds[overlay].changes);
}

static void deliver(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    Request *request = data;
    if (!session->overlays.locks[request->mutexes_only])
        session->overlays.locks[request->mutexes_only] = tl_shared_ref(request->locks);
    replace(session, request->overlay, g_steal_pointer(&request->result));
}

static void clear_request(gpointer data)
{
    Request *request = data;
    tl_shared_unref(request->result);
    tl_shared_unref(request->locks);
    tl_query_clear(&request->query);
    g_clear_pointer(&request->section.begin, tl_filter_unref);
    g_clear_pointer(&request->section.end, tl_filter_unref);
    tl_trace_unref(request->trace);
}

/* Takes what @wanted holds, and adds the trace. */
static void start(TlSession *session, Request wanted)
{
    static const TlJobClass class = {build, deliver, clear_request};
    wanted.trace = tl_trace_ref(session->trace);
    tl_job_start(&session->overlays.jobs[wanted.overlay], &class, session,
                 g_memdup2(&wanted, sizeof wanted));
}

void tl_session_hide(TlSession *session, TlOverlay overlay)
{
    tl_job_cancel(&session->overlays.jobs[overlay]);
    replace(session, overlay, NULL);
}

void tl_session_show_lock(TlSession *session, guint32 lock, gboolean mutexes_only)
{
    start(session, (Request){TL_OVERLAY_LOCK, tl_session_query(session, TRUE), lock, mutexes_only,
                             .locks = tl_shared_ref(session->overlays.locks[mutexes_only])});
}

void tl_session_show_held_lock(TlSession *session, guint32 thread, guint32 other, TlRange when)
{
    start(session, (Request){TL_OVERLAY_LOCK,
                             {when, .symbols = session->scope.symbols},
                             .mutexes_only = TRUE,
                             {thread, other},
                             tl_shared_ref(session->overlays.locks[TRUE])});
}

void tl_session_show_chain(TlSession *session, guint32 thread, TlRange range)
{
    start(session, (Request){TL_OVERLAY_CHAIN, {range, .thread = thread}});
}

gboolean tl_session_query_section(const TlSession *session, TlQuery *query)
{
    if (!tl_arguments_has(query->arguments, &tl_parameter_section_function))
        return session->section.begin && session->section.end;
    tl_arguments_set(&query->arguments, &tl_parameter_section_begin, NULL);
    tl_arguments_set(&query->arguments, &tl_parameter_section_end, NULL);
    return TRUE;
}

static void drop_section(TlSession *session)
{
    g_clear_pointer(&session->section.begin, tl_filter_unref);
    g_clear_pointer(&session->section.end, tl_filter_unref);
    g_clear_pointer(&session->section.error, g_free);
}

static TlFilter *compile(TlSession *session, const char *title, const char *text)
{
    g_autoptr(GError) error = NULL;
    TlFilter *filter = text ? tl_filter_new(session->trace, text, NULL, &error) : NULL;
    if (error && !session->section.error) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        session->section.error = g_strdup_printf("%s, %s", title, message);
    }
    return filter;
}

static void find_sections(TlSession *session)
{
    const TlArguments *arguments = session->load.options.arguments;
    drop_section(session);
    session->section.begin =
        compile(session, _("Begin"), tl_arguments_text(arguments, &tl_parameter_section_begin));
    session->section.end =
        compile(session, _("End"), tl_arguments_text(arguments, &tl_parameter_section_end));
    TlSectionRule rule = {
        .function = g_intern_string(tl_arguments_text(arguments, &tl_parameter_section_function)),
        .symbols = session->scope.symbols,
    };
    if (!rule.function && session->section.begin && session->section.end) {
        rule.begin = tl_filter_ref(session->section.begin);
        rule.end = tl_filter_ref(session->section.end);
    }
    if (rule.function || rule.begin)
        start(session, (Request){.overlay = TL_OVERLAY_SECTIONS, .section = rule});
    else
        tl_session_hide(session, TL_OVERLAY_SECTIONS);
    tl_session_announce(session, TL_CHANGED_SECTION);
}

static void set_argument(TlSession *session, const TlParameter *parameter, const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text ? text : ""));
    tl_arguments_set(&session->load.options.arguments, parameter, *stripped ? stripped : NULL);
}

void tl_session_set_section(TlSession *session, const char *begin, const char *end,
                            const char *function)
{
    set_argument(session, &tl_parameter_section_begin, begin);
    set_argument(session, &tl_parameter_section_end, end);
    set_argument(session, &tl_parameter_section_function, function);
    find_sections(session);
}

static void follow_chart_choice(gpointer data, TlChanges changes)
{
    TlSession *session = data;
    if (!session->rows.charts)
        tl_session_hide(session, TL_OVERLAY_CHART);
    else if (tl_session_is_complete(session) && session->trace->roles & TL_FUNCTION_ROLES &&
             !session->overlays.shown[TL_OVERLAY_CHART] &&
             !tl_job_is_running(&session->overlays.jobs[TL_OVERLAY_CHART]))
        start(session, (Request){TL_OVERLAY_CHART, tl_session_query(session, TRUE)});
}

void tl_session_rebuild_overlays(TlSession *session)
{
    tl_session_hide(session, TL_OVERLAY_CHART);
    follow_chart_choice(session, TL_CHANGED_ROWS);
    find_sections(session);
}

void tl_session_start_overlays(TlSession *session)
{
    tl_session_watch(session, TL_CHANGED_ROWS, follow_chart_choice, session);
}

void tl_session_drop_overlays(TlSession *session)
{
    for (TlOverlay overlay = 0; overlay < TL_OVERLAY_COUNT; overlay++) {
        tl_job_cancel(&session->overlays.jobs[overlay]);
        g_clear_pointer(&session->overlays.shown[overlay], tl_shared_unref);
    }
    for (guint i = 0; i < G_N_ELEMENTS(session->overlays.locks); i++)
        g_clear_pointer(&session->overlays.locks[i], tl_shared_unref);
    drop_section(session);
}
