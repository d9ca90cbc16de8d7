/* Where a CTF trace comes from: its host, tracer, clock and channels. Both CTF readers use it. */
#pragma once

#include "reader/ctf/layout.h"
#include "reader/source.h"

typedef struct {
    guint recording, host;
    TlDialect dialect;
    gboolean is_lttng;
} TlCtfOrigin;

/* Adds the recording, or joins the one that has the same @uuid and host: a rotated chunk, another
 * snapshot or a copy. @uuid and @clock may be NULL. */
TlCtfOrigin tl_ctf_add_recording(TlInput *input, GHashTable *recordings, TlRecording recording,
                                 const char *uuid, GHashTable *environment,
                                 const TlCtfClock *clock);

typedef struct {
    guint64 frequency;
    gint64 offset;
} TlCtfTimebase;

TlCtfTimebase tl_ctf_timebase(const TlInput *input, const TlCtfOrigin *origin,
                              const TlCtfClock *clock);

static inline gint64 tl_ctf_time(TlCtfTimebase base, guint64 cycles)
{
    gint64 ns = base.frequency == TL_SECOND ? (gint64)MIN(cycles, (guint64)TL_MAX_TIME)
                                            : tl_cycles_to_ns(cycles, base.frequency);
    return MIN(base.offset + ns, TL_MAX_TIME);
}

typedef struct {
    const char *file; /* its base name, interned */
    guint64 stream_class;
    gint64 cpu; /* or -1 */
} TlCtfStreamName;

/* The name of the channel that has @stream_class, from the names of all the trace's files. */
const char *tl_ctf_channel_name(const GArray *names, guint64 stream_class);

/* Whether a file's name ends as a stream's does, in "_N". */
gboolean tl_ctf_is_named_like_stream(const char *path);
/* Adds the finding for a file without a packet: damage, unless it @may_be_stray and is not named
 * like a stream. */
void tl_ctf_report_unread_file(TlInput *input, const char *shown, const char *fault,
                               gboolean may_be_stray);
/* The deepest folder that holds both paths, interned. */
const char *tl_ctf_common_folder(const char *a, const char *b);
