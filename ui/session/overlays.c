#include "session/overlays.h"

#include "report/advice.h"
#include "report/overlaps.h"
#include "sync/sections.h"
#include "sync/wait-chain.h"

#include <glib/gi18n.h>

typedef struct Request Request;
struct Request {
    const TlOverlayClass *class;
    TlOverlay *(*build)(Request *request, GCancellable *cancellable);
    TlQuery query;
    guint32 lock;
    gboolean mutexes_only;
    guint32 holders[2]; /* if given, the lock is one that either holds in the query's range */
    TlLocks *locks;
    TlOverlay *result;
    TlTrace *trace;
    TlSectionRule section;
};

static TlOverlay *build_chart(Request *request, GCancellable *cancellable)
{
    return tl_call_overlay_new(
        tl_call_chart_new(request->trace, request->query.symbols, cancellable));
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

static TlOverlay *build_lock(Request *request, GCancellable *cancellable)
{
    if (!request->locks)
        request->locks = tl_locks_new(request->trace, request->mutexes_only, cancellable);
    const TlLocks *locks = request->locks;
    if (request->holders[0])
        request->lock = find_held(locks, request->holders, request->query.range);
    if (g_cancellable_is_cancelled(cancellable) || request->lock >= locks->locks->len)
        return NULL;
    g_autoptr(TlSymbols) symbols = tl_symbols_new(request->trace, request->query.symbols);
    return tl_lock_overlay_new(locks, request->lock, symbols);
}

static TlOverlay *build_sections(Request *request, GCancellable *cancellable)
{
    g_autoptr(GArray) sections =
        tl_sections_find(request->trace, &request->section, cancellable, NULL);
    return sections ? tl_bands_of_sections(sections) : NULL;
}

static TlOverlay *build_chain(Request *request, GCancellable *cancellable)
{
    g_autoptr(GArray) steps = TL_ARRAY_NEW(TlWaitStep);
    tl_wait_chain(request->trace, request->query.thread,
                  tl_trace_clip(request->trace, request->query.range), steps, cancellable);
    return tl_bands_of_chain(request->query.thread, steps);
}

static void build(gpointer data, GCancellable *cancellable)
{
    Request *request = data;
    request->result = request->build(request, cancellable);
}

static void replace(TlSession *session, const TlOverlayClass *class, TlOverlay *overlay)
{
    TlOverlays *old = session->overlays.shown;
    if (overlay == tl_overlays_find(old, class))
        return;
    session->overlays.shown = tl_overlays_replace(old, class, overlay);
    tl_overlays_unref(old);
    tl_session_announce(session, TL_CHANGED_ROWS | TL_CHANGED_BANDS);
}

static void deliver(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    Request *request = data;
    if (!session->overlays.locks[request->mutexes_only])
        session->overlays.locks[request->mutexes_only] = g_steal_pointer(&request->locks);
    replace(session, request->class, request->result);
}

static void clear_request(gpointer data)
{
    Request *request = data;
    g_clear_pointer(&request->result, tl_overlay_unref);
    g_clear_pointer(&request->locks, tl_locks_unref);
    tl_query_clear(&request->query);
    g_clear_pointer(&request->section.begin, tl_filter_unref);
    g_clear_pointer(&request->section.end, tl_filter_unref);
    tl_trace_unref(request->trace);
}

static void free_job(gpointer job)
{
    tl_job_cancel(job);
    g_free(job);
}

static TlJob *job_of(TlSession *session, const TlOverlayClass *class)
{
    if (!session->overlays.jobs)
        session->overlays.jobs = g_hash_table_new_full(NULL, NULL, NULL, free_job);
    if (!g_hash_table_contains(session->overlays.jobs, class))
        g_hash_table_insert(session->overlays.jobs, (gpointer) class, g_new0(TlJob, 1));
    return g_hash_table_lookup(session->overlays.jobs, class);
}

/* Takes what @wanted holds, and adds the trace. */
static void start(TlSession *session, Request wanted)
{
    static const TlJobClass class = {.work = build, .done = deliver, .clear = clear_request};
    wanted.trace = tl_trace_ref(session->trace);
    tl_job_start(job_of(session, wanted.class), &class, session, g_memdup2(&wanted, sizeof wanted));
}

void tl_session_hide(TlSession *session, const TlOverlayClass *class)
{
    tl_job_cancel(job_of(session, class));
    replace(session, class, NULL);
}

static void start_lock(TlSession *session, Request wanted)
{
    TlLocks *known = session->overlays.locks[wanted.mutexes_only];
    wanted.class = &tl_lock_overlay_class;
    wanted.build = build_lock;
    wanted.locks = known ? tl_locks_ref(known) : NULL;
    start(session, wanted);
}

void tl_session_show_lock(TlSession *session, guint32 lock, gboolean mutexes_only)
{
    start_lock(session, (Request){.query = tl_session_query(session, TRUE),
                                  .lock = lock,
                                  .mutexes_only = mutexes_only});
}

void tl_session_show_held_lock(TlSession *session, guint32 thread, guint32 other, TlRange when)
{
    start_lock(session, (Request){.query = {.range = when, .symbols = session->scope.symbols},
                                  .mutexes_only = TRUE,
                                  .holders = {thread, other}});
}

void tl_session_show_chain(TlSession *session, guint32 thread, TlRange range)
{
    start(session, (Request){.class = &tl_chain_overlay_class,
                             .build = build_chain,
                             .query = {.range = range, .thread = thread}});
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
        start(session, (Request){.class = &tl_section_overlay_class,
                                 .build = build_sections,
                                 .section = rule});
    else
        tl_session_hide(session, &tl_section_overlay_class);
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
        tl_session_hide(session, &tl_call_overlay_class);
    else if (tl_session_is_complete(session) && session->trace->roles & TL_FUNCTION_ROLES &&
             !tl_overlays_get_chart(session->overlays.shown) &&
             !tl_job_is_running(job_of(session, &tl_call_overlay_class)))
        start(session, (Request){.class = &tl_call_overlay_class,
                                 .build = build_chart,
                                 .query = tl_session_query(session, TRUE)});
}

void tl_session_rebuild_overlays(TlSession *session)
{
    tl_session_hide(session, &tl_call_overlay_class);
    follow_chart_choice(session, TL_CHANGED_ROWS);
    find_sections(session);
}

void tl_session_start_overlays(TlSession *session)
{
    tl_session_watch(session, TL_CHANGED_ROWS, follow_chart_choice, session);
}

void tl_session_drop_overlays(TlSession *session)
{
    g_clear_pointer(&session->overlays.jobs, g_hash_table_unref);
    g_clear_pointer(&session->overlays.shown, tl_overlays_unref);
    for (guint i = 0; i < G_N_ELEMENTS(session->overlays.locks); i++)
        g_clear_pointer(&session->overlays.locks[i], tl_locks_unref);
    drop_section(session);
}
