/* The tracker of who exists: lives of threads and processes, their ids, names and programs. */
#pragma once

#include "model/state.h"

/* The latest life that had @tid, perhaps over; TL_NOBODY if there is none. */
guint32 tl_tasks_find(const TlModel *model, guint host, gint32 tid);
/* The life that has @tid now, made if need be, for an event that shows it alive. */
guint32 tl_tasks_living(TlModel *model, const TlNow *now, gint32 tid, TlPayload name);
/* Who recorded an event that carries its own thread's id. */
guint32 tl_tasks_owner(TlModel *model, const TlNow *now);

/* Follows a name that the kernel gives. */
void tl_tasks_rename(TlModel *model, guint32 thread, TlPayload name, gint64 time);
/* If @thread, seen under @tid, is amid an exec that trades ids with its leader, makes the trade. */
gboolean tl_tasks_trade_ids(TlModel *model, guint32 thread, gint32 tid, gint64 time);
void tl_tasks_end(TlModel *model, guint32 index, gint64 time);

void tl_track_fork(TlModel *model, TlNow *now);
void tl_track_exec(TlModel *model, TlNow *now);
void tl_track_exit(TlModel *model, TlNow *now);
void tl_track_free(TlModel *model, TlNow *now);
void tl_track_rename(TlModel *model, TlNow *now);
void tl_track_task_dump(TlModel *model, TlNow *now);
void tl_track_name_hint(TlModel *model, TlNow *now);
void tl_tasks_finish(TlModel *model);
/* A new life that tl_tasks_find() does not know, since @tid is not its id on the host. It has no
 * process yet. */
guint32 tl_tasks_add_unlisted(TlModel *model, const TlNow *now, gint32 tid);
