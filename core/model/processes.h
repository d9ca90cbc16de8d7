/* Groups threads into process lives, as the trace reveals which belongs where. */
#pragma once

#include "model/state.h"

static inline TlProcess *tl_process_of(const TlModel *model, guint32 thread)
{
    return TL_AT(model->trace->processes, TlProcess, tl_thread(model, thread)->process);
}

/* Makes @thread the first of a new process, whose id is not known yet. */
void tl_processes_create(TlModel *model, guint32 thread, guint32 parent);
void tl_processes_join(TlModel *model, guint32 thread, guint32 process);
/* Gives @thread's process its id, if it has none. It merges into a living process with that id,
 * unless it @is_new. */
void tl_processes_identify(TlModel *model, guint32 thread, gint32 pid, gboolean is_new);
/* Sets the parent of @thread's process, if it has none. */
void tl_processes_adopt(TlModel *model, guint32 thread, guint32 parent);
void tl_processes_count_living(TlModel *model, guint32 thread, int change);
/* Ends the program that @thread's process ran as @old_name, and begins the next. */
void tl_processes_exec(TlModel *model, guint32 thread, const char *old_name, const char *path,
                       gint64 time);
void tl_processes_finish(TlModel *model);
