/* The tracker of forks, execs, exits and names. */
#pragma once

#include "model/processes.h"

/* The thread that recorded an event which carries its own thread's id. */
guint32 tl_tasks_owner(TlModel *model, const TlNow *now);

/* Whether the event is its CPU's thread's, and tl_tasks_owner() would learn nothing from it. */
G_ALWAYS_INLINE static inline gboolean tl_tasks_owner_is_plain(const TlModel *model,
                                                               const TlNow *now)
{
    const TlClass *class = now->class;
    return !tl_class_has(class, TL_SLOT_OWN_TID) ||
           (tl_now_integer(now, TL_SLOT_OWN_TID, -1) == tl_thread(model, now->thread)->tid &&
            tl_task(model, now->thread)->named_by_kernel &&
            !tl_class_has(class, TL_SLOT_OWN_NAMESPACE) &&
            (!tl_class_has(class, TL_SLOT_OWN_PID) || tl_process_of(model, now->thread)->pid >= 0));
}

void tl_tasks_on_fork(TlModel *model, TlNow *now);
void tl_tasks_on_exec(TlModel *model, TlNow *now);
void tl_tasks_on_exit(TlModel *model, TlNow *now);
void tl_tasks_on_free(TlModel *model, TlNow *now);
void tl_tasks_on_rename(TlModel *model, TlNow *now);
void tl_tasks_on_dump(TlModel *model, TlNow *now);
void tl_tasks_on_declaration(TlModel *model, TlNow *now);
void tl_tasks_on_name_hint(TlModel *model, TlNow *now);
