#include "model/syscalls.h"

#include "base/text.h"
#include "reader/dialect.h"

enum { USUAL_NUMBERS = 4096 };

static guint16 add_class_for_number(TlModel *model, const TlClass *class, gint64 number)
{
    TlClass *copy = tl_class_copy(class);
    copy->detail = tl_syscall_name(class->dialect.architecture, number);
    if ((guint64)number >= USUAL_NUMBERS && g_str_has_prefix(copy->detail, "syscall_"))
        copy->detail = tl_intern_string("unknown");
    const TlClass *named = tl_catalog_add_class(model->trace->catalog, copy, &model->error);
    return named ? named->id : class->id;
}

guint16 tl_syscalls_class_for_number(TlModel *model, const TlClass *class, gint64 number)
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

void tl_syscalls_append_doubtful_mode(TlModel *model, guint32 thread, guint lane, gint64 time)
{
    TlCpu *cpu = tl_cpu(model, lane);
    TlTask *task = tl_task(model, thread);
    if (time < cpu->calls_lost)
        tl_forget_call(task);
    if (task->lane < 0)
        return;
    /* No interrupt makes system calls, so its exit was not recorded. */
    if (cpu->depth || cpu->in_timer || cpu->block_done) {
        cpu->depth = cpu->in_timer = cpu->block_done = 0;
        tl_append_cpu_state(model, lane, time, 0);
    }
    tl_append_running_state(model, thread, time, 0);
}
