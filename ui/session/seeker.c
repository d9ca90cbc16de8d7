#include "session/seeker.h"

#include "session/job.h"

#include <glib/gi18n.h>

struct _TlSeeker {
    GObject parent_instance;
    TlDocument *document;
    TlSelection *selection;
    TlSearch *search;
    TlJob job;
    guint64 event;    /* the selected one, or the one that the job goes to; or TL_NO_EVENT */
    int pending_step; /* a direction to go in once there are hits */
};

G_DEFINE_FINAL_TYPE(TlSeeker, tl_seeker, G_TYPE_OBJECT)

typedef struct Seek Seek;
struct Seek {
    /* Moves @focus, or returns why it cannot. */
    const char *(*find)(Seek *seek, GCancellable *cancellable);
    TlTrace *trace;
    TlHits *hits;
    TlFocus focus;
    int direction;
    TlTickProbe tick;
    const char *failure; /* empty if it is not worth telling */
};

static void run_seek(gpointer data, GCancellable *cancellable)
{
    Seek *seek = data;
    seek->failure = seek->find(seek, cancellable);
}

static void finish_seek(gpointer owner, gpointer data)
{
    TlSeeker *self = owner;
    const Seek *seek = data;
    if (!seek->failure)
        tl_selection_set_focus(self->selection, seek->focus);
    else if (*seek->failure)
        tl_document_tell(self->document, "%s", seek->failure);
}

static void clear_seek(gpointer data)
{
    Seek *seek = data;
    g_clear_pointer(&seek->hits, tl_hits_unref);
    tl_trace_unref(seek->trace);
}

/* @wanted has a function to find with, and the direction or tick that it needs. */
static void start_seek(TlSeeker *self, Seek wanted)
{
    static const TlJobClass class = {.work = run_seek, .done = finish_seek, .clear = clear_seek};
    TlHits *hits = tl_search_get_hits(self->search);
    Seek *seek = g_memdup2(&wanted, sizeof wanted);
    seek->trace = tl_trace_ref(tl_document_get_trace(self->document));
    seek->hits = hits ? tl_hits_ref(hits) : NULL;
    seek->focus = tl_selection_get_focus(self->selection);
    seek->focus.row_class = NULL; /* what is found is on its thread's own row */
    seek->focus.time = tl_selection_get_origin(self->selection, seek->direction);
    seek->focus.event = self->event;
    tl_job_start(&self->job, &class, self, seek);
}

static const char *find_event(Seek *seek, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {.trace = seek->trace};
    const TlEvent *event = tl_log_event(&reader, seek->focus.event);
    if (!event)
        return _("That event cannot be read.");
    guint32 thread = tl_trace_actor(seek->trace, event->actor)->thread;
    seek->focus.time = event->time;
    seek->focus.thread = thread >= TL_FIRST_TASK ? thread : TL_NOBODY;
    seek->focus.lane = thread >= TL_FIRST_TASK ? -1 : event->lane;
    return NULL;
}

void tl_seeker_go_to_event(TlSeeker *self, guint64 position)
{
    /* Noted at once, so that a key that repeats goes on from here. */
    self->event = position;
    start_seek(self, (Seek){.find = find_event});
}

static const char *find_tick(Seek *seek, GCancellable *cancellable)
{
    seek->focus.event = tl_tick_probe_find(&seek->tick, seek->trace, seek->hits, cancellable);
    if (seek->focus.event == TL_NO_EVENT)
        return "";
    const char *failure = find_event(seek, cancellable);
    seek->focus.lane = seek->tick.lane;
    return failure;
}

void tl_seeker_go_to_tick(TlSeeker *self, TlTickProbe tick)
{
    start_seek(self, (Seek){.find = find_tick, .tick = tick});
}

/* The first hit at or after @position, or the last before it; the ends wrap around. */
static guint64 hit_near(const TlHits *hits, guint64 position, int direction)
{
    guint64 count = tl_hits_count(hits), rank = tl_hits_rank(hits, position);
    return tl_hits_select(hits, (direction > 0 ? rank : rank + count - 1) % count);
}

static const char *find_hit(Seek *seek, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {.trace = seek->trace};
    seek->focus.event =
        hit_near(seek->hits, tl_log_find(&reader, seek->focus.time), seek->direction);
    return find_event(seek, cancellable);
}

void tl_seeker_go_to_hit(TlSeeker *self, int direction)
{
    const TlHits *hits = tl_search_get_hits(self->search);
    self->pending_step = tl_search_is_running(self->search) ? direction : 0;
    if (!hits || tl_hits_count(hits) == 0)
        return;
    if (self->event == TL_NO_EVENT)
        start_seek(self, (Seek){.find = find_hit, .direction = direction});
    else
        tl_seeker_go_to_event(self, hit_near(hits, self->event + (direction > 0), direction));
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
        seek->focus = tl_focus_on_thread(wake_up.wakee, wake_up.change.time);
        return NULL;
    }
    if (!tl_follow_waker(seek->trace, from.thread, from.time, &wake_up, cancellable))
        return _("The trace shows no wake-up of this thread before this instant.");
    guint32 waker = tl_change_waker(&wake_up.change);
    if (waker >= TL_FIRST_TASK) /* Just before, so that going forward finds the same arrow. */
        seek->focus = tl_focus_on_thread(waker, wake_up.change.time - 1);
    else if (wake_up.change.lane != TL_NO_LANE)
        seek->focus = tl_focus_on_lane(seek->trace, wake_up.change.lane, wake_up.change.time);
    else
        return _("The trace does not say what woke this thread.");
    return NULL;
}

void tl_seeker_go_to_wake_up(TlSeeker *self, int direction)
{
    start_seek(self, (Seek){.find = find_wake_up, .direction = direction});
}

static void on_focus_changed(TlSeeker *self)
{
    tl_job_cancel(&self->job);
    self->event = tl_selection_get_focus(self->selection).event;
}

static void on_hits_changed(TlSeeker *self)
{
    int step = self->pending_step;
    self->pending_step = 0;
    if (step && tl_search_get_hits(self->search))
        tl_seeker_go_to_hit(self, step);
}

static void dispose(GObject *object)
{
    TlSeeker *self = TL_SEEKER(object);
    tl_job_cancel(&self->job);
    g_clear_object(&self->search);
    g_clear_object(&self->selection);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tl_seeker_parent_class)->dispose(object);
}

static void tl_seeker_class_init(TlSeekerClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
}

static void tl_seeker_init(TlSeeker *self)
{
    self->event = TL_NO_EVENT;
}

TlSeeker *tl_seeker_new(TlDocument *document, TlSelection *selection, TlSearch *search)
{
    TlSeeker *self = g_object_new(TL_TYPE_SEEKER, NULL);
    self->document = g_object_ref(document);
    self->selection = g_object_ref(selection);
    self->search = g_object_ref(search);
    g_signal_connect_object(selection, "notify::focus", G_CALLBACK(on_focus_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(search, "notify::hits", G_CALLBACK(on_hits_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
