#include "session/search.h"

#include "session/load.h"
#include "session/seek.h"

enum { PROGRESS_MS = 100 };

typedef struct {
    TlTrace *trace;
    TlFilter *filter;
    guint64 count; /* so far; atomic */
    TlHits *hits;
} Search;

static void note_progress(guint64 hits, gpointer data)
{
    __atomic_store_n(&((Search *)data)->count, hits, __ATOMIC_RELAXED);
}

static gboolean show_progress(gpointer data)
{
    TlSession *session = data;
    session->search.count = __atomic_load_n(session->search.progress, __ATOMIC_RELAXED);
    tl_session_announce(session, TL_CHANGED_SEARCH);
    return G_SOURCE_CONTINUE;
}

static void run_search(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    search->hits = tl_search(search->trace, search->filter, note_progress, search, cancellable);
}

static void finish_search(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    Search *search = data;
    g_clear_handle_id(&session->search.progress_timer, g_source_remove);
    g_autoptr(GError) error = NULL;
    if (!tl_filter_check(search->filter, &session->search.error_column, &error)) {
        tl_session_stop_search(session);
        session->search.error = g_utf8_make_valid(error->message, -1);
        tl_session_announce(session, TL_CHANGED_SEARCH | TL_CHANGED_HITS);
        return;
    }
    session->search.hits = g_steal_pointer(&search->hits);
    session->search.count = tl_hits_count(session->search.hits);
    tl_session_announce(session, TL_CHANGED_SEARCH | TL_CHANGED_HITS);
    if (session->search.pending_step)
        tl_seek_hit(session, session->search.pending_step);
    tl_session_check_store(session);
}

static void clear_search(gpointer data)
{
    Search *search = data;
    g_clear_pointer(&search->hits, tl_hits_unref);
    tl_filter_unref(search->filter);
    tl_trace_unref(search->trace);
}

void tl_session_stop_search(TlSession *session)
{
    tl_job_cancel(&session->search.job);
    g_clear_handle_id(&session->search.progress_timer, g_source_remove);
    g_clear_pointer(&session->search.filter, tl_filter_unref);
    g_clear_pointer(&session->search.hits, tl_hits_unref);
    g_clear_pointer(&session->search.error, g_free);
    session->search.count = 0;
    session->search.pending_step = 0;
}

void tl_session_restart_search(TlSession *session)
{
    static const TlJobClass class = {run_search, finish_search, clear_search};
    tl_session_stop_search(session);
    g_autoptr(GError) error = NULL;
    if (session->search.text && tl_session_is_complete(session))
        session->search.filter = tl_filter_new(session->trace, session->search.text,
                                               &session->search.error_column, &error);
    if (error)
        session->search.error = g_utf8_make_valid(error->message, -1);
    if (session->search.filter) {
        Search *search = g_new(Search, 1);
        *search = (Search){tl_trace_ref(session->trace), tl_filter_ref(session->search.filter)};
        session->search.progress = &search->count;
        session->search.progress_timer = g_timeout_add(PROGRESS_MS, show_progress, session);
        tl_job_start(&session->search.job, &class, session, search);
    }
    tl_session_announce(session, TL_CHANGED_SEARCH | TL_CHANGED_HITS);
}

void tl_session_search(TlSession *session, const char *text)
{
    if (text && text[strspn(text, " ")] == '\0')
        text = NULL;
    if (g_strcmp0(text, session->search.text) == 0)
        return;
    char *copy = g_strdup(text);
    g_free(session->search.text);
    session->search.text = copy;
    tl_session_restart_search(session);
}
