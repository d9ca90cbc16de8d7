/* The table of threads. Each entry is one life of a thread, from its birth to its end. Linux reuses
 * ids, so several lives may have had the same one. */
#pragma once

#include "model/state.h"

/* Where @tid is if it was looked for lately. Equal ids of two hosts never share a place. */
static inline TlRecentLife *tl_recent_life(const TlModel *model, guint host, gint32 tid)
{
    return &model->recent_lives[((guint)tid + host * 40503) % TL_RECENT_LIVES];
}

/* The latest life that had @tid, perhaps over; TL_NOBODY if there is none. */
guint32 tl_lives_find(const TlModel *model, guint host, gint32 tid);
/* For an event that shows @tid to be alive: the life that has the id now. Adds one if need be. */
guint32 tl_lives_find_or_add(TlModel *model, const TlNow *now, gint32 tid, TlPayload name);
/* Begins the life of a thread that @parent forks now. The caller gives it a process. */
guint32 tl_lives_add_child(TlModel *model, const TlNow *now, guint32 parent, gint32 tid);
/* Begins a life that tl_lives_find() does not return, since @tid is not its id on the host. The
 * caller gives it a process. */
guint32 tl_lives_add_unlisted(TlModel *model, const TlNow *now, gint32 tid);
void tl_lives_end(TlModel *model, guint32 index, gint64 time);
void tl_lives_finish(TlModel *model);

static inline gboolean tl_task_has_name(const TlTask *task, TlPayload name)
{
    guint32 size = MIN(name.size, TL_NAME_BYTES);
    return memcmp(task->name, name.data, size) == 0 && (size == TL_NAME_BYTES || !task->name[size]);
}

/* Follows a name that the kernel gives. */
void tl_lives_rename(TlModel *model, guint32 thread, TlPayload name, gint64 time);
/* The same for the name in a slot of the event. It is nearly always the one that the thread has. */
static inline void tl_lives_follow_name(TlModel *model, const TlNow *now, guint32 thread,
                                        TlSlot slot)
{
    const TlTask *task = tl_task(model, thread);
    const TlField *field =
        tl_class_has(now->class, slot) ? &now->class->fields[now->class->slots[slot]] : NULL;
    if (G_UNLIKELY(!field || !task->named_by_kernel || field->kind != TL_FIELD_TEXT ||
                   field->count != TL_NAME_BYTES || field->offset < 0 ||
                   (guint32)field->offset + TL_NAME_BYTES > now->payload.size ||
                   memcmp(task->name, now->payload.data + field->offset, TL_NAME_BYTES) != 0))
        tl_lives_rename(model, thread, tl_now_bytes(now, slot), now->time);
}
/* Follows a name from a less reliable source, unless the kernel has named the thread. */
void tl_lives_suggest_name(TlModel *model, guint32 thread, TlPayload name, gint64 time);
/* The thread's events from @time on carry its present name and id. */
void tl_lives_begin_actor(TlModel *model, guint32 index, gint64 time);

/* When a thread other than the leader of its process calls exec, the kernel ends the leader and
 * swaps the two ids. This makes that swap. */
void tl_lives_swap_ids(TlModel *model, guint32 index, gint32 leader_tid, gint64 time);
/* Events show the swapped ids before the exec event does. If that explains why @thread is seen
 * under @tid, makes the swap and returns TRUE. */
gboolean tl_lives_detect_id_swap(TlModel *model, guint32 thread, gint32 tid, gint64 time);
