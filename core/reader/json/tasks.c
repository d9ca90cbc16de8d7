#include "reader/json/tasks.h"

#include "base/text.h"
#include "reader/json/number.h"

/* For ids that are no numbers below this. */
enum { FIRST_MADE_UP_ID = 1000000000 };
/* When the kernel's ids wrap around, they start again from here. */
enum { RESERVED_PIDS = 300 };

typedef struct {
    const char *name;
    gint32 id;
    guint32 process; /* of a thread */
} Task;

struct TlJsonTasks {
    GArray *threads, *processes;
    GHashTable *thread_indexes, *process_indexes; /* one more than the index, by the ids' text */
    GHashTable *tid_uses;                         /* how many processes have a thread of that id */
    GString *ids;
};

TlJsonTasks *tl_json_tasks_new(void)
{
    TlJsonTasks *tasks = g_new(TlJsonTasks, 1);
    *tasks = (TlJsonTasks){
        .threads = TL_ARRAY_NEW(Task),
        .processes = TL_ARRAY_NEW(Task),
        .thread_indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .process_indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .tid_uses = g_hash_table_new(NULL, NULL),
        .ids = g_string_new(NULL)};
    return tasks;
}

void tl_json_tasks_free(TlJsonTasks *tasks)
{
    g_array_unref(tasks->threads);
    g_array_unref(tasks->processes);
    g_hash_table_unref(tasks->thread_indexes);
    g_hash_table_unref(tasks->process_indexes);
    g_hash_table_unref(tasks->tid_uses);
    g_string_free(tasks->ids, TRUE);
    g_free(tasks);
}

guint32 tl_json_tasks_count(const TlJsonTasks *tasks)
{
    return tasks->threads->len;
}

/* An id that cannot be shown as one becomes the task's name. */
static Task *add_task(GArray *list, GHashTable *indexes, const char *key, const char *id)
{
    Task task = {.name = "", .id = FIRST_MADE_UP_ID + (gint32)list->len};
    gint64 number;
    if (tl_json_parse_integer(id, &number) && number >= 0 && number < FIRST_MADE_UP_ID)
        task.id = (gint32)number;
    else
        task.name = tl_intern(id, -1);
    g_array_append_val(list, task);
    g_hash_table_insert(indexes, g_strdup(key), GUINT_TO_POINTER(list->len));
    return TL_AT(list, Task, list->len - 1);
}

static guint count_uses(const TlJsonTasks *tasks, gint32 tid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(tasks->tid_uses, GINT_TO_POINTER(tid)));
}

guint32 tl_json_tasks_find(TlJsonTasks *tasks, const char *pid, const char *tid)
{
    pid = pid ?: tid;
    tid = tid ?: pid;
    if (!pid)
        return TL_JSON_NO_THREAD;
    /* No UTF-8 text has the byte that parts the two. */
    GString *ids =
        g_string_append(g_string_append_c(g_string_assign(tasks->ids, pid), '\xff'), tid);
    guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(tasks->thread_indexes, ids->str));
    if (found)
        return found - 1;
    if (tasks->threads->len == TL_MAX_THREADS)
        return TL_JSON_NO_THREAD;
    if (!g_hash_table_contains(tasks->process_indexes, pid))
        add_task(tasks->processes, tasks->process_indexes, pid, pid);
    Task *thread = add_task(tasks->threads, tasks->thread_indexes, ids->str, tid);
    thread->process = GPOINTER_TO_UINT(g_hash_table_lookup(tasks->process_indexes, pid)) - 1;
    g_hash_table_insert(tasks->tid_uses, GINT_TO_POINTER(thread->id),
                        GUINT_TO_POINTER(count_uses(tasks, thread->id) + 1));
    return tasks->threads->len - 1;
}

static Task *process_of(const TlJsonTasks *tasks, guint32 thread)
{
    return TL_AT(tasks->processes, Task, TL_AT(tasks->threads, Task, thread)->process);
}

void tl_json_tasks_name_thread(TlJsonTasks *tasks, guint32 thread, const char *name)
{
    TL_AT(tasks->threads, Task, thread)->name = tl_intern(name, -1);
}

void tl_json_tasks_name_process(TlJsonTasks *tasks, guint32 thread, const char *name)
{
    process_of(tasks, thread)->name = tl_intern(name, -1);
}

gint32 tl_json_tasks_key(const TlJsonTasks *tasks, guint32 thread)
{
    if (thread == TL_JSON_NO_THREAD)
        return -1;
    gint32 tid = TL_AT(tasks->threads, Task, thread)->id;
    /* Chrome's sandboxes give their own small tids beside the host's pid. */
    gboolean is_sandboxed = tid < RESERVED_PIDS && tid < process_of(tasks, thread)->id;
    return tid > 0 && !is_sandboxed && count_uses(tasks, tid) == 1
               ? tid
               : FIRST_MADE_UP_ID + (gint32)thread;
}

static TlPayload bytes_of(const char *text)
{
    return (TlPayload){.data = (const guint8 *)text, .size = (guint32)strlen(text)};
}

TlSideband tl_json_tasks_declare(const TlJsonTasks *tasks, guint32 thread)
{
    const Task *own = TL_AT(tasks->threads, Task, thread), *process = process_of(tasks, thread);
    gboolean is_main = own->id == process->id;
    return (TlSideband){.tid = tl_json_tasks_key(tasks, thread),
                        .pid = process->id ?: FIRST_MADE_UP_ID + (gint32)own->process,
                        .other_tid = own->id,
                        .other_pid = process->id,
                        .name = bytes_of(!*own->name && is_main ? process->name : own->name),
                        .other_name = bytes_of(process->name)};
}
