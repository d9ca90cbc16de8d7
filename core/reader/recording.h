/* What the readers of one-file recordings (perf, ftrace) share: a place in the catalog, notices
 * found ahead of time, and facts about tasks that are not events. */
#pragma once

#include "reader/found.h"
#include "reader/source.h"

/* @name, with that of @file if another host has it already. Interned. */
const char *tl_distinct_host_name(const TlCatalog *catalog, const TlFound *file, const char *name);
/* Adds a recording on a host of its own, since these formats cannot tell one boot from another.
 * Returns the recording's index. */
guint tl_add_recording(TlInput *input, const TlFound *file, const char *format, const char *reader,
                       const char *host_name);
/* The architecture of the options, if the machine can run it; else that of the machine's name; else
 * 0, with a finding. */
guint32 tl_choose_architecture(TlInput *input, const TlFound *file, const char *machine);
/* Adds a channel that has one stream and may hold any kind of event. */
guint tl_add_whole_channel(TlInput *input, guint recording, const char *name);
/* The lane of a CPU of a channel's host; without one, a lane named like the channel. */
int tl_channel_lane(TlCatalog *catalog, guint channel, gint64 cpu, GError **error);

typedef struct {
    gint64 time;
    guint lane;
    TlNotice notice;
} TlDueNotice;

/* Puts an array of TlDueNotice in the order that tl_notices_add_due() needs. */
void tl_notices_sort(GArray *notices);
/* Moves those from before @time into @batch. */
void tl_notices_add_due(GArray *notices, TlBatch *batch, gint64 time);

/* The slots of any sideband class; an id is -1 if it is unknown. */
typedef struct {
    gint64 tid, pid, other_tid, other_pid, state;
    guint64 address, size, offset;
    TlPayload name, other_name, build_id;
} TlSideband;

/* The id of the sideband class for a role; -1 past the limit. */
int tl_sideband_class(TlCatalog *catalog, TlRole role, GError **error);
void tl_batch_add_sideband(TlBatch *batch, gint64 time, guint class_id, guint lane,
                           const TlSideband *facts);
