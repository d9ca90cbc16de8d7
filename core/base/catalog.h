/* What the input is made of: hosts, recordings, channels, lanes and event classes. Readers fill it
 * and every snapshot of the trace shares it. Classes and lanes may be added from any thread and
 * never move. The rest is fixed once the input is open, unless it is a live session. */
#pragma once

#include "base/array.h"
#include "base/class.h"
#include "base/limits.h"
#include "base/time.h"

/* One boot of one machine. */
typedef struct {
    const char *name; /* empty if unknown */
    const char *boot;
    gint64 clock_offset; /* an instant, less this, is the tracer's own clock */
} TlHost;

/* One trace, with all its rotated chunks. */
typedef struct {
    const char *path, *format, *reader;
    const char *domain;          /* "kernel", "ust" or empty */
    const char *kernel, *tracer; /* with their versions, as the trace gives them; NULL or empty */
    guint32 host;
    /* Its first packets are gone, as from a flight recorder: each CPU is covered only between its
     * stream's beginning and end. */
    gboolean excerpt;
    const char *identity; /* see reader/identity.h */
    /* Its instants are shown later by @shift, and by @drift times their distance from @pivot. */
    gint64 shift, pivot;
    double drift;
} TlRecording;

/* From an instant as it was recorded to the one that is shown, and back. */
static inline gint64 tl_recording_shown_time(const TlRecording *recording, gint64 own)
{
    gint64 drifted = G_UNLIKELY(recording->drift != 0)
                         ? (gint64)(recording->drift * ((double)(own - recording->pivot)))
                         : 0;
    gint64 time = CLAMP(own + recording->shift, -TL_MAX_TIME, TL_MAX_TIME) + drifted;
    return CLAMP(time, -TL_MAX_TIME, TL_MAX_TIME);
}
gint64 tl_recording_own_time(const TlRecording *recording, gint64 shown);

/* When the first host's clock read @time, another was @ahead of it, give or take @error. */
typedef struct {
    gint64 time, ahead, error;
    double drift; /* what it gains in each unit of time */
    gboolean is_known;
} TlClockEstimate;

/* From the estimate of B against A: that of A against B. */
TlClockEstimate tl_clock_invert(TlClockEstimate estimate);

/* A host's clock, as the packets between the hosts show it. */
typedef struct {
    TlClockEstimate estimate;
    guint64 matched, impossible; /* packets from and to it; those that arrive before they left */
    guint32 via;                 /* the host with which it was compared */
    gboolean is_synchronized;
} TlHostClock;

typedef struct {
    const char *name;
    gint64 stream_id;
    guint64 roles; /* TL_ROLE_BIT() of the classes that it declares */
    guint32 recording;
    guint32 n_streams;
} TlChannel;

/* Where events happen: a CPU of a host, or a stream that names no CPU. */
typedef struct {
    const char *stream; /* NULL for a CPU */
    guint32 host;
    gint32 cpu; /* or -1 */
} TlLane;

/* The id of the class of notices, which every catalog has. */
enum { TL_CLASS_NOTICE = 0 };

typedef struct TlCatalog {
    GArray *hosts, *recordings, *channels;
    TlClass *classes[TL_MAX_CLASSES];
    TlLane lanes[TL_MAX_LANES];

    /* Private. */
    GMutex lock;
    guint n_classes, n_lanes;
    GHashTable *known_classes, *known_lanes;
    struct TlCatalog *original; /* of a snapshot; it owns the classes */
} TlCatalog;

TlCatalog *tl_catalog_new(void);
/* A copy to which nothing may be added, and which stays as it is while @catalog grows. */
TlCatalog *tl_catalog_snapshot(TlCatalog *catalog);
TlCatalog *tl_catalog_ref(TlCatalog *catalog);
void tl_catalog_unref(TlCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCatalog, tl_catalog_unref)

guint tl_catalog_count_classes(TlCatalog *catalog);
guint tl_catalog_count_lanes(TlCatalog *catalog);

/* Takes @class, and returns it or an equal one that was added before; NULL past the limit. */
const TlClass *tl_catalog_add_class(TlCatalog *catalog, TlClass *class, GError **error);
/* The index of a lane, added if new; -1 past the limit. @stream counts only if @cpu is negative. */
int tl_catalog_add_lane(TlCatalog *catalog, guint host, gint64 cpu, const char *stream,
                        GError **error);
/* The index of a host, added if new. */
guint tl_catalog_add_host(TlCatalog *catalog, const char *name, const char *boot,
                          gint64 clock_offset);
/* The index of a recording's channel, added if new. */
guint tl_catalog_add_channel(TlCatalog *catalog, guint recording, const char *name,
                             gint64 stream_id);

static inline TlHost *tl_catalog_host(const TlCatalog *catalog, guint index)
{
    return TL_AT(catalog->hosts, TlHost, index);
}

static inline TlRecording *tl_catalog_recording(const TlCatalog *catalog, guint index)
{
    return TL_AT(catalog->recordings, TlRecording, index);
}

static inline TlChannel *tl_catalog_channel(const TlCatalog *catalog, guint index)
{
    return TL_AT(catalog->channels, TlChannel, index);
}
