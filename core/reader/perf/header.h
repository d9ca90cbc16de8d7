/* What a perf.data says about itself: its events, the machine, and the binaries' build ids. A file
 * has this in sections, and a pipe in records. */
#pragma once

#include "reader/bytes.h"
#include "reader/tracepoint/formats.h"

#include <linux/perf_event.h>

typedef struct {
    const char *name; /* interned */
    guint64 config, period, sample_type, read_format, branch_type, user_registers;
    guint32 type, index;
    gboolean has_trailer;  /* records other than samples end with a thread, time and CPU */
    gboolean is_inherited; /* each new thread gets a counter of its own */
} TlPerfAttr;

typedef struct {
    gboolean big_endian, is_pipe;
    guint64 data_begin, data_end;
    const char *fault; /* why the file is incomplete, or NULL */
    const char *host, *release, *machine;
    GPtrArray *attrs;
    GHashTable *attrs_by_id;
    GHashTable *build_ids;     /* GBytes by path */
    GPtrArray *user_build_ids; /* those of programs and libraries, as interned hex */
    GHashTable *formats;       /* TlTracepointFormat by id */
} TlPerfHeader;

/* Clear @header even after an error, whose message lacks the path. */
gboolean tl_perf_header_read(TlPerfHeader *header, int fd, guint64 size, GError **error);
void tl_perf_header_clear(TlPerfHeader *header);

/* How the raw data of an event's samples is laid out, or NULL. */
const TlTracepointFormat *tl_perf_format_of(const TlPerfHeader *header, const TlPerfAttr *attr);
/* Whether its branch stacks hold user space's open calls, not the last jumps. */
gboolean tl_perf_branches_are_calls(const TlPerfAttr *attr);

/* Learns from a record of perf's own, such as a pipe's attributes; ignores other types. */
void tl_perf_header_add_record(TlPerfHeader *header, guint32 type, guint misc, TlBytes body);
void tl_perf_header_add_tracing_data(TlPerfHeader *header, int fd, guint64 offset, guint64 size);
