/* The direct decoder's source: one stream, over all the files that it was split or rotated into.
 * It holds no descriptor and no buffer between calls, so there can be thousands. */
#pragma once

#include "reader/ctf/origin.h"
#include "reader/ctf/packet.h"

typedef struct {
    const GArray *steps; /* NULL if no class has this id */
    guint64 id;
    guint16 class_id;
    gint32 copied_bytes; /* if all that its steps do is to copy these; else -1 */
} TlCtfEventEntry;

typedef struct {
    TlCtfFile file;
    TlCtfPacket first;
    GArray *events; /* TlCtfEventEntry, by rising id; at that index if the ids are dense */
    TlCtfTimebase timebase;
    GPtrArray *plans; /* keeps the plan alive */
} TlCtfStreamFile;

/* An empty source; @strict_times if events past their packet's end mean damage. */
TlSource *tl_ctf_stream_new(guint channel, guint lane, gboolean strict_times);
/* Copies @file and takes references. Files are read in the order of their first packets. */
void tl_ctf_stream_add_file(TlSource *source, const TlCtfStreamFile *file);
/* For a live session: when the source has read its files and ends, it does not say that the stream
 * has ended, and a further file makes it go on. */
void tl_ctf_stream_keep_open(TlSource *source);
/* These two are of its first file, which it must have. */
const char *tl_ctf_stream_name(const TlSource *source);
TlCtfTimebase tl_ctf_stream_timebase(const TlSource *source);
