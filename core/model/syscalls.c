#include "model/syscalls.h"

#include "base/text.h"
#include "model/transitions.h"
#include "reader/dialect.h"

enum { MAX_ERRNO = 4095, USUAL_NUMBERS = 4096 };

/* An entry that has only a number gets a class of its own for each call, so that whatever counts
 * by class counts by call. */
static guint16 add_class_for_number(TlModel *model, const TlClass *class, gint64 number)
{
    TlClass *copy = tl_class_copy(class);
    copy->detail = tl_syscall_name(class->dialect.architecture, number);
    if ((guint64)number >= USUAL_NUMBERS && g_str_has_prefix(copy->detail, "syscall_"))
        copy->detail = tl_intern_string("unknown");
    const TlClass *named = tl_catalog_add_class(model->trace->catalog, copy, &model->error);
    return named ? named->id : class->id;
}

static guint16 class_for_number(TlModel *model, const TlClass *class, gint64 number)
{
    GPtrArray *tables = model->numbered_calls;
    if (G_UNLIKELY((guint64)number >= USUAL_NUMBERS))
        return add_class_for_number(model, class, number);
    if (G_UNLIKELY(class->id >= tables->len))
        g_ptr_array_set_size(tables, class->id + 1);
    guint16 *ids = tables->pdata[class->id];
    if (G_UNLIKELY(!ids))
        ids = tables->pdata[class->id] = g_new0(guint16, USUAL_NUMBERS);
    if (G_UNLIKELY(!ids[number]))
        ids[number] = add_class_for_number(model, class, number);
    return ids[number];
}

static G_GNUC_NO_INLINE void leave_interrupts(TlModel *model, const TlNow *now)
{
    now->cpu->depth = now->cpu->in_timer = now->cpu->block_done = 0;
    tl_append_cpu_state(model, now->lane, now->time, 0);
}

G_ALWAYS_INLINE static inline void append_mode(TlModel *model, const TlNow *now, TlTask *task)
{
    TlCpu *cpu = now->cpu;
    task->has_early_wake = FALSE;
    if (G_UNLIKELY(now->time < cpu->calls_lost))
        tl_forget_call(task);
    if (task->lane < 0)
        return;
    /* No interrupt makes system calls, so its exit was not recorded. */
    if (G_UNLIKELY(cpu->depth || cpu->in_timer || cpu->block_done))
        leave_interrupts(model, now);
    tl_append_running_state(model, now->thread, now->time, 0);
}

void tl_syscalls_on_entry(TlModel *model, TlNow *now)
{
    if (!now->class->detail)
        now->event->class_id =
            class_for_number(model, now->class, tl_now_integer(now, TL_SLOT_NUMBER, -1));
    if (now->thread < TL_FIRST_TASK)
        return;
    TlTask *task = tl_task(model, now->thread);
    task->mode = TL_THREAD_SYSCALL;
    task->call = now->event->class_id;
    task->call_actor = now->event->actor;
    task->call_batch = model->batch_number;
    task->call_begin = now->time;
    task->calls_have_tid = tl_class_has(now->class, TL_SLOT_OWN_TID);
    append_mode(model, now, task);
}

void tl_syscalls_on_exit(TlModel *model, TlNow *now)
{
    if (now->thread < TL_FIRST_TASK)
        return;
    TlTask *task = tl_task(model, now->thread);
    const char *name = now->class->detail;
    if (task->call_actor && (!name || name == model->trace->catalog->classes[task->call]->detail)) {
        gint64 result = tl_now_integer(now, TL_SLOT_RESULT, 0);
        gboolean failed = result < 0 && result >= -MAX_ERRNO;
        now->event->flags = failed ? TL_EVENT_FAILED : 0;
        if (G_LIKELY(task->call_batch == model->batch_number &&
                     task->call_actor == now->event->actor))
            now->event->flags |= TL_EVENT_PAIRED;
        else
            TL_APPEND(model->pending->crossing_calls, TlCrossingCall,
                      .when = {task->call_begin, now->time}, .actor = task->call_actor,
                      .class_id = (guint16)task->call, .failed = (guint16)failed);
    }
    task->mode = TL_THREAD_USER;
    task->call = task->call_actor = 0;
    append_mode(model, now, task);
}
