/* The threads and processes of a Trace Event file. Its ids may be strings, and a tid means
 * something only within its process. */
#pragma once

#include "reader/recording.h"

#define TL_JSON_NO_THREAD G_MAXUINT32

typedef struct TlJsonTasks TlJsonTasks;

TlJsonTasks *tl_json_tasks_new(void);
void tl_json_tasks_free(TlJsonTasks *tasks);
guint32 tl_json_tasks_count(const TlJsonTasks *tasks);

/* The index of a thread, added if new. With only one id, it is the main thread of its process. With
 * neither, or past TL_MAX_THREADS, it is TL_JSON_NO_THREAD. */
guint32 tl_json_tasks_find(TlJsonTasks *tasks, const char *pid, const char *tid);
void tl_json_tasks_name_thread(TlJsonTasks *tasks, guint32 thread, const char *name);
void tl_json_tasks_name_process(TlJsonTasks *tasks, guint32 thread, const char *name);

/* The rest is for when all threads were found. */

/* The id by which events name the thread to the model. It is the kernel's where it can be, so that
 * the file's ftrace text is about the same thread. */
gint32 tl_json_tasks_key(const TlJsonTasks *tasks, guint32 thread);
/* For a sideband event of TL_ROLE_TASK_DECLARATION. */
TlSideband tl_json_tasks_declare(const TlJsonTasks *tasks, guint32 thread);
