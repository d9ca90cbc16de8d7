/* The tracker of forks, execs, exits and names. */
#pragma once

#include "model/state.h"

/* The thread that recorded an event which carries its own thread's id. */
guint32 tl_tasks_owner(TlModel *model, const TlNow *now);

void tl_tasks_on_fork(TlModel *model, TlNow *now);
void tl_tasks_on_exec(TlModel *model, TlNow *now);
void tl_tasks_on_exit(TlModel *model, TlNow *now);
void tl_tasks_on_free(TlModel *model, TlNow *now);
void tl_tasks_on_rename(TlModel *model, TlNow *now);
void tl_tasks_on_dump(TlModel *model, TlNow *now);
void tl_tasks_on_declaration(TlModel *model, TlNow *now);
void tl_tasks_on_name_hint(TlModel *model, TlNow *now);
