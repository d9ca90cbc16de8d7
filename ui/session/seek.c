#include "session/seek.h"

#include "session/navigate.h"

#include <glib/gi18n.h>

typedef struct Seek Seek;
struct Seek {
    /* Moves @focus, or returns why it cannot. */
    const char *(*find)(Seek *seek, GCancellable *cancellable);
    TlTrace *trace;
    TlHits *hits;
    TlFocus focus;
    int direction;
    const char *failure;
};

static void run_seek(gpointer data, GCancellable *cancellable)
{
    Seek *seek = data;
    seek->failure = seek->find(seek, cancellable);
}

static void finish_seek(gpointer owner, gpointer data)
{
    Seek *seek = data;
    if (seek->failure)
        tl_session_tell(owner, "%s", seek->failure);
    else
        tl_session_focus(owner, seek->focus);
}

static void clear_seek(gpointer data)
{
    Seek *seek = data;
    g_clear_pointer(&seek->hits, tl_hits_unref);
    tl_trace_unref(seek->trace);
}

static void start_seek(TlSession *session, const char *(*find)(Seek *, GCancellable *),
                       int direction)
{
    static const TlJobClass class = {run_seek, finish_seek, clear_seek};
    Seek *seek = g_new(Seek, 1);
    *seek = (Seek){find, tl_trace_ref(session->trace),
                   session->search.hits ? tl_hits_ref(session->search.hits) : NULL, session->focus,
                   direction};
    seek->focus.time = tl_navigate_origin(session, direction);
    tl_job_start(&session->seek, &class, session, seek);
}

static const char *find_event(Seek *seek, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {seek->trace};
    const TlEvent *event = tl_log_event(&reader, seek->focus.event);
    if (!event)
        return _("That event cannot be read.");
    guint32 thread = tl_trace_actor(seek->trace, event->actor)->thread;
    seek->focus.time = event->time;
    seek->focus.thread = thread >= TL_FIRST_TASK ? thread : TL_NOBODY;
    seek->focus.lane = thread >= TL_FIRST_TASK ? -1 : event->lane;
    return NULL;
}

void tl_seek_event(TlSession *session, guint64 position)
{
    /* Set at once, so that a key that repeats goes on from here. */
    session->focus.event = position;
    start_seek(session, find_event, 1);
}

/* The first hit at or after @position, or the last before it; the ends wrap around. */
static guint64 hit_near(const TlHits *hits, guint64 position, int direction)
{
    guint64 count = tl_hits_count(hits), rank = tl_hits_rank(hits, position);
    return tl_hits_select(hits, (direction > 0 ? rank : rank + count - 1) % count);
}

static const char *find_hit(Seek *seek, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {seek->trace};
    seek->focus.event =
        hit_near(seek->hits, tl_log_find(&reader, seek->focus.time), seek->direction);
    return find_event(seek, cancellable);
}

void tl_seek_hit(TlSession *session, int direction)
{
    session->search.pending_step = tl_job_is_running(&session->search.job) ? direction : 0;
    if (!session->search.hits || session->search.count == 0)
        return;
    if (session->focus.event == TL_NO_EVENT)
        start_seek(session, find_hit, direction);
    else
        tl_seek_event(session, hit_near(session->search.hits,
                                        session->focus.event + (direction > 0), direction));
}

static const char *find_wake_up(Seek *seek, GCancellable *cancellable)
{
    TlFocus from = seek->focus;
    TlWakeUp wake_up;
    if (from.thread < TL_FIRST_TASK)
        return _("Select a thread first.");
    if (seek->direction > 0) {
        if (!tl_follow_wakee(seek->trace, from.thread, from.time, &wake_up, cancellable))
            return _("This thread wakes no other after this instant.");
        seek->focus = (TlFocus){wake_up.change.time, wake_up.wakee, -1, TL_NO_EVENT};
        return NULL;
    }
    if (!tl_follow_waker(seek->trace, from.thread, from.time, &wake_up, cancellable))
        return _("The trace shows no wake-up of this thread before this instant.");
    guint32 waker = tl_change_waker(&wake_up.change);
    if (waker >= TL_FIRST_TASK) /* Just before, so that going forward finds the same arrow. */
        seek->focus = (TlFocus){wake_up.change.time - 1, waker, -1, TL_NO_EVENT};
    else if (wake_up.change.lane != TL_NO_LANE)
        seek->focus = tl_focus_on_lane(seek->trace, wake_up.change.lane, wake_up.change.time);
    else
        return _("The trace does not say what woke this thread.");
    return NULL;
}

void tl_seek_wake_up(TlSession *session, int direction)
{
    start_seek(session, find_wake_up, direction);
}
