/* A trace as modelled so far: an immutable snapshot that any thread may read. Indexes of threads,
 * processes, actors, lanes and events stay valid in later snapshots of the same load. Instants are
 * absolute; reports and the window subtract @start. Names are interned, valid UTF-8. */
#pragma once

#include "base/catalog.h"
#include "base/finding.h"
#include "store/track.h"

/* The first two threads, processes and actors stand for no real task. */
enum { TL_NOBODY = 0, TL_IDLE = 1, TL_FIRST_TASK = 2 };

/* One life of a thread. */
typedef struct {
    const char *name;  /* the last */
    gint64 earliest;   /* its birth, or else the first instant at which it may have existed */
    gint64 birth, end; /* TL_UNKNOWN if outside the trace */
    gint32 tid;        /* the last: a thread that execs takes the leader's id */
    gint32 first_tid;
    guint32 process, host;
    guint32 actor; /* the last */
    TlTrack track;
} TlThread;

/* One life of a process. A thread whose process is unknown has one to itself, with no id. */
typedef struct {
    gint64 birth;
    gint32 pid, ppid;  /* -1 if unknown */
    guint32 parent;    /* TL_NOBODY for a root; parents form no cycle */
    guint32 leader;    /* the thread that names it */
    guint32 n_threads; /* 0: it stood in for an unknown process that was then learned; skip it */
    guint32 host;
    guint32 program; /* the last */
} TlProcess;

/* A short cut to an earlier entry of a history, with which a search by time takes logarithmic
 * time. The distances are those of Myers's random-access stack. */
typedef struct {
    guint32 to;    /* 0 for the first entry */
    guint32 depth; /* the number of entries before this one */
} TlJump;

/* What a process ran, from its birth or an exec to the next exec. */
typedef struct {
    const char *name; /* NULL if it is the last, and named like the process's leader */
    const char *path; /* as given to exec, or NULL */
    gint64 begin;     /* of the exec; TL_UNKNOWN for the first */
    guint32 process;
    guint32 previous; /* 0 for the first */
    TlJump jump;
} TlProgram;

/* A thread under one name, id and program. Events refer to actors, so that whatever is counted
 * can be merged or split afterwards. */
typedef struct {
    const char *name;
    gint64 since;
    gint32 tid;
    guint32 thread;
    guint32 previous; /* of the same thread, or TL_NOBODY */
    TlJump jump;
} TlActor;

typedef struct {
    const char *name; /* for people: "IRQ 25 virtio0", "softirq RCU", "local_timer" */
    guint32 soft;
} TlInterrupt;

typedef enum {
    TL_MAPPING_FILE,     /* @start shows the file from @offset on */
    TL_MAPPING_SHIFTED,  /* the binary's own addresses, plus @start */
    TL_MAPPING_ABSOLUTE, /* the binary's own addresses */
} TlMappingKind;

/* A binary in the memory of @thread's process from @time on; in the kernel's for TL_NOBODY. */
typedef struct {
    const char *path;
    const char *build_id; /* in hex, or NULL */
    gint64 time;
    guint64 start, end, offset;
    guint32 thread, host, kind;
} TlMapping;

typedef struct {
    guint64 events, lost_events;
    gint64 first, last;
} TlChannelTotals;

/* Records of one type in the store. */
typedef struct {
    TlExtent extent;
    guint32 count;
} TlStoredList;

/* A batch of the event log. */
typedef struct {
    guint64 first_event;
    gint64 first_time, last_time;
    gint64 earliest_call; /* when the first of its crossing calls began */
    TlExtent events, payloads;
    guint32 n_events, n_bytes;
    TlStoredList classes, calls;
    guint32 group; /* past the last group while the trace loads */
} TlLogBlock;

/* Blocks whose events are counted together; see store/summary.h. */
typedef struct {
    guint32 first_block, last_block;
    TlStoredList counts, calls;
} TlLogGroup;

typedef struct {
    TlCatalog *catalog;
    TlStoreFile *file;
    char *identity;    /* of the content: the same after the files are moved. Set when complete. */
    char *cache_key;   /* NULL unless its store is in the cache */
    gint64 start, end; /* of the first and last event */
    gint64 clock_offset; /* an instant, less this, is the tracer's clock; 0 if no time of day */
    guint64 n_events;
    guint64 roles; /* TL_ROLE_BIT() of the events that occurred */
    guint n_classes;
    gboolean complete;
    gboolean is_live; /* it is not complete, but may be analysed, since it may never be */
    double progress;  /* from 0 to 1 */

    GArray *threads, *processes, *programs, *actors, *interrupts, *mappings;
    GArray *tracks;       /* TlTrack, one for each lane of the catalog; empty if it is no CPU */
    GArray *findings;     /* TlFinding */
    GArray *blocks;       /* TlLogBlock */
    GArray *groups;       /* TlLogGroup */
    GArray *class_counts; /* guint64, one for each class */
    GArray *channels;     /* TlChannelTotals, one for each of the catalog's; zeros while it loads */
    GArray *clocks;       /* TlHostClock, one for each host; empty until it is complete */
    TlStoredList totals;  /* the counts of all groups together, or empty; see store/summary.h */
    gpointer sharing;     /* counts a loading trace and its snapshots; NULL if it has had none */
    gpointer track_memory; /* if it is from the cache, one block holds what its tracks point to */
    GPtrArray *analyses;   /* the one member that changes: core/analysis keeps it, under its lock */
} TlTrace;

/* Empty, for the loader to fill. */
TlTrace *tl_trace_new(TlCatalog *catalog, TlStoreFile *file);
/* Of a trace that is being loaded. */
TlTrace *tl_trace_snapshot(TlTrace *trace);
/* No more snapshots will be taken. When the last one goes, its memory is returned to the kernel. */
void tl_trace_end_sharing(TlTrace *trace);
TlTrace *tl_trace_ref(const TlTrace *trace);
void tl_trace_unref(TlTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTrace, tl_trace_unref)

/* Each adds an entry after its @previous one, sets its jump, and returns its index. */
guint32 tl_trace_add_actor(TlTrace *trace, TlActor actor);
guint32 tl_trace_add_program(TlTrace *trace, TlProgram program);

/* Fails with TL_ERROR_STORE if any read so far met a damaged store. Results are then incomplete:
 * load again with TlLoadOptions.rebuild. */
gboolean tl_trace_check(const TlTrace *trace, GError **error);

/* An index out of range gives the first element, which stands for none. */
#define TL_TRACE_ELEMENT(Type, singular, plural)                                                   \
    static inline __typeof__(Type) *tl_trace_##singular(const TlTrace *trace, guint32 index)       \
    {                                                                                              \
        return TL_AT(trace->plural, Type, index < trace->plural->len ? index : 0);                 \
    }
TL_TRACE_ELEMENT(TlThread, thread, threads)
TL_TRACE_ELEMENT(TlProcess, process, processes)
TL_TRACE_ELEMENT(TlProgram, program, programs)
TL_TRACE_ELEMENT(TlActor, actor, actors)
TL_TRACE_ELEMENT(TlInterrupt, interrupt, interrupts)

static inline gboolean tl_trace_has_events_of(const TlTrace *trace, guint class_id)
{
    if (class_id >= trace->class_counts->len)
        return FALSE;
    return *TL_AT(trace->class_counts, guint64, class_id) > 0;
}

static inline const TlClass *tl_trace_class(const TlTrace *trace, guint32 id)
{
    return trace->catalog->classes[id < trace->n_classes ? id : 0];
}

/* The CPU number of a lane, or -1. */
static inline gint32 tl_trace_cpu(const TlTrace *trace, guint32 lane)
{
    return lane < trace->tracks->len ? trace->catalog->lanes[lane].cpu : -1;
}

/* The range that holds every event: it ends 1 ns after the last. */
static inline TlRange tl_trace_everything(const TlTrace *trace)
{
    return (TlRange){trace->start, trace->end + 1};
}

/* The part of @range in which time passes, from the first event to the last. */
static inline TlRange tl_trace_clip(const TlTrace *trace, TlRange range)
{
    return tl_range_clip(range, (TlRange){trace->start, trace->end});
}

/* When a thread existed, within the trace. Its track means nothing outside. */
TlRange tl_thread_life(const TlTrace *trace, const TlThread *thread);
/* Its time in each state, over the part of @range in which it existed. */
TlTotals tl_thread_totals(const TlTrace *trace, const TlThread *thread, TlRange range);
/* The actor that a thread was at @time. */
const TlActor *tl_thread_actor_at(const TlTrace *trace, const TlThread *thread, gint64 time);

/* The waking thread, or TL_NOBODY for an interrupt or an unknown waker. */
static inline guint32 tl_change_waker(const TlChange *change)
{
    return change->state == TL_THREAD_WOKEN && tl_change_wake_source(change) == TL_WAKE_THREAD
               ? change->subject
               : TL_NOBODY;
}

/* The system call or interrupt that a thread's state is in, or NULL. */
const char *tl_change_detail(const TlTrace *trace, const TlChange *change);
const char *tl_process_name(const TlTrace *trace, const TlProcess *process);
/* The index of the program that a process ran at @time. */
guint32 tl_process_program_at(const TlTrace *trace, const TlProcess *process, gint64 time);
/* The lanes, as guint32: by host, CPUs in order and then streams. */
GArray *tl_trace_sorted_lanes(const TlTrace *trace);
/* When @host was recorded, from first to last event: TlRange, in order and apart. Empty while
 * loading. */
GArray *tl_trace_recorded_spans(const TlTrace *trace, guint32 host);
/* "CPU 3" or a stream's name, with the host if there are several. Interned. */
const char *tl_trace_lane_name(const TlTrace *trace, guint32 lane);

/* Parses an instant: "1.5s", "200ms" or nanoseconds from the start; "@205.868" on the tracer's
 * clock or since the epoch; "17:20:09.5" as a time of day. */
gboolean tl_trace_parse_time(const TlTrace *trace, const char *text, gint64 *time, GError **error);
