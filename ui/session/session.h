/* What one window shows: the trace, the visible range, the selection, the search and the notes.
 * Views read it, change it through these functions, and watch it. Main thread only. */
#pragma once

#include "paint/layout.h"
#include "paint/scene.h"
#include "query/follow.h"
#include "query/options.h"
#include "session/job.h"
#include "sync/locks.h"

typedef enum {
    TL_CHANGED_TRACE = 1 << 0, /* a later snapshot, or none at all */
    TL_CHANGED_VISIBLE = 1 << 1,
    TL_CHANGED_SELECTION = 1 << 2,
    TL_CHANGED_FOCUS = 1 << 3,
    TL_CHANGED_SEARCH = 1 << 4, /* its text, error or count so far */
    TL_CHANGED_HITS = 1 << 5,
    TL_CHANGED_ROWS = 1 << 6,
    TL_CHANGED_SCOPE = 1 << 7,
    TL_CHANGED_NOTES = 1 << 8,
    TL_CHANGED_LOOK = 1 << 9,
    TL_CHANGED_MESSAGE = 1 << 10,
    TL_CHANGED_BANDS = 1 << 11,   /* the sections, wait chain or moment on the rows */
    TL_CHANGED_SECTION = 1 << 12, /* how the critical section is named */
} TlChanges;

enum { TL_MIN_VISIBLE_NS = 10 };

typedef struct {
    TlTrace *trace; /* NULL until the first snapshot */
    TlRange visible;
    TlRange selection; /* or empty */
    TlFocus focus;
    TlRange moment;      /* of the finding that was gone to last; it begins at TL_UNKNOWN if none */
    gint64 span_start;   /* where a range that is being selected by key begins, or TL_UNKNOWN */
    TlQuery scope;       /* the options of the command line, with interned text; no filters */
    const char *message; /* for the user, while TL_CHANGED_MESSAGE is announced */
    gboolean message_stays;
    double pointer; /* over the time axis, from 0 to 1; negative when elsewhere */

    struct {
        int clock; /* a TlClock */
        gboolean dark, color_by_cpu, arrows, all_columns;
    } look;

    struct {
        char *text;
        int order; /* a TlRowOrder */
        gboolean active_only, flat, charts;
        gboolean active_only_chosen; /* else it goes by the number of threads */
        gboolean charts_chosen;      /* else it goes by the number of events */
        guint32 root;
        GArray *pinned, *folded;
        GArray *involved; /* threads that are pinned until the next finding */
    } rows;

    struct {
        TlOverlays *shown;
        GHashTable *jobs;  /* a TlJob for each TlOverlayClass that was asked for */
        TlLocks *locks[2]; /* all, and mutexes only; reused when another lock is shown */
    } overlays;

    /* Its text is in load.options. */
    struct {
        TlFilter *begin, *end;
        char *error;
    } section;

    struct {
        char **paths; /* NULL before the first load */
        TlOptions options;
        char *error; /* why there is no trace */
        gboolean rebuilt, options_used;
        TlJob job;
    } load;

    struct {
        char *text, *error;
        guint error_column;
        TlFilter *filter;
        TlHits *hits; /* NULL while searching */
        guint64 count;
        int pending_step; /* a direction to go in once there are hits */
        guint64 *progress;
        guint progress_timer;
        TlJob job;
    } search;

    struct {
        TlNotes *all, *unsaved;
        gboolean loaded, failed;
        guint view_timer;
        TlJob job, import, recovery;
    } notes;

    struct {
        GArray *back, *forward; /* TlRange */
        gint64 last_move;
    } history;

    /* Private. */
    TlJob seek;
    GArray *watchers, *parts;
} TlSession;

TlSession *tl_session_new(void);
/* Stores the last view, stops all work and frees the parts. */
void tl_session_free(TlSession *session);

typedef void (*TlWatcher)(gpointer data, TlChanges changes);
void tl_session_watch(TlSession *session, TlChanges changes, TlWatcher watcher, gpointer data);
/* Zeroed memory for a view, which lasts as long as the session. @clear may be NULL. */
gpointer tl_session_new_part(TlSession *session, gsize size, GDestroyNotify clear);
void tl_session_announce(TlSession *session, TlChanges changes);
/* Shows a message for a moment; a warning stays until it is dismissed. */
void tl_session_tell(TlSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tl_session_warn(TlSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline gboolean tl_session_is_complete(const TlSession *session)
{
    return session->trace && session->trace->complete;
}

/* Takes a later snapshot, or NULL to forget the trace and all that refers to it. */
void tl_session_set_trace(TlSession *session, TlTrace *trace);

/* Both keep the range within the trace. Quick successive slides are one step of the history. */
void tl_session_show(TlSession *session, TlRange range);
void tl_session_slide(TlSession *session, TlRange range);
/* Goes back (-1) or forward (1) through earlier views. */
void tl_session_travel(TlSession *session, int direction);

void tl_session_select(TlSession *session, TlRange range);
/* Also pans to the instant, if it is out of view. */
void tl_session_focus(TlSession *session, TlFocus focus);

/* The scope over the selection, or over the whole trace. Clear it with tl_query_clear(). */
TlQuery tl_session_query(const TlSession *session, gboolean whole_trace);
/* What a pane of this size would show, without rows. */
TlScene *tl_session_scene(const TlSession *session, int width, int height, int scale);
