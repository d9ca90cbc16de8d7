/* Which life an id in an event stands for. */
#pragma once

#include "store/trace.h"

typedef struct TlIds TlIds;

TlIds *tl_ids_new(const TlTrace *trace);
void tl_ids_free(TlIds *ids);

/* The last thread to be born with @tid by @time, or TL_NOBODY. */
guint32 tl_ids_thread(const TlIds *ids, guint32 host, gint64 tid, gint64 time);
/* A clone of @parent returned @pid for @child. In a container that is not the host's id. */
void tl_ids_name_child(TlIds *ids, guint32 parent, gint64 pid, guint32 child);
/* The process that @process means by @pid, or TL_NOBODY. */
guint32 tl_ids_process(const TlIds *ids, guint32 process, gint64 pid, gint64 time);
