#include "model/interrupts.h"

#include "base/text.h"
#include "model/transitions.h"

static const char *const softirqs[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                       "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

static const char *name_of(const TlModel *model, const TlNow *now, guint number)
{
    if (now->class->role == TL_ROLE_VECTOR_ENTRY)
        return now->class->detail;
    if (now->class->role == TL_ROLE_SOFTIRQ_ENTRY)
        return number < G_N_ELEMENTS(softirqs) ? tl_intern_printf("softirq %s", softirqs[number])
                                               : tl_intern_printf("softirq %u", number);
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    const char *dumped =
        g_hash_table_lookup(tl_host(model, now->host)->irq_names, GUINT_TO_POINTER(number));
    if (name.size)
        return tl_intern_printf("IRQ %u %.*s", number, (int)name.size, name.data);
    return tl_intern_printf("IRQ %u%s%s", number, dumped ? " " : "", dumped ? dumped : "");
}

static guint16 interrupt_of(TlModel *model, const TlNow *now)
{
    guint number = (guint)tl_now_integer(now, TL_SLOT_NUMBER, 0);
    TlPayload handler = tl_now_bytes(now, TL_SLOT_NAME);
    /* One IRQ may have several handlers. */
    guint64 key = (guint64)now->class->id << 48 | (guint64)(guint16)now->host << 32 | number;
    for (guint32 i = 0; i < handler.size; i++)
        key = key * 1099511628211 + handler.data[i];
    gpointer known;
    if (g_hash_table_lookup_extended(model->interrupts, &key, NULL, &known))
        return (guint16)GPOINTER_TO_UINT(known);
    GArray *interrupts = model->trace->interrupts;
    if (interrupts->len >= G_MAXUINT16)
        return 0;
    TL_APPEND(interrupts, TlInterrupt, .name = name_of(model, now, number),
              .soft = now->class->role == TL_ROLE_SOFTIRQ_ENTRY);
    g_hash_table_insert(model->interrupts, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(interrupts->len - 1));
    return (guint16)(interrupts->len - 1);
}

static void append_states(TlModel *model, guint lane, gint64 time)
{
    guint32 thread = tl_cpu(model, lane)->thread;
    tl_append_cpu_state(model, lane, time, 0);
    if (thread >= TL_FIRST_TASK)
        tl_append_running_state(model, thread, time, 0);
}

void tl_interrupts_unwind(TlModel *model, guint lane, guint depth, gint64 time)
{
    TlCpu *cpu = tl_cpu(model, lane);
    cpu->in_timer = cpu->block_done = FALSE;
    if (depth < cpu->depth) {
        cpu->depth = (guint8)depth;
        append_states(model, lane, time);
    }
}

void tl_interrupts_suspend(TlModel *model, const TlNow *now, guint32 thread)
{
    const TlCpu *cpu = now->cpu;
    TlTask *task = tl_task(model, thread);
    /* If the trace has no exits, a softirq that seems to be running has long ended. */
    task->has_softirq = cpu->depth && tl_trace_interrupt(model->trace, cpu->interrupts[0])->soft &&
                        (model->roles_seen & TL_ROLE_BIT(TL_ROLE_SOFTIRQ_EXIT) ||
                         tl_now_integer(now, TL_SLOT_OWN_FLAGS, 0) & TL_IN_SOFT_IRQ);
    if (G_LIKELY(!task->has_softirq))
        return;
    task->softirq.since = now->time;
    task->softirq.interrupt = cpu->interrupts[0];
    task->softirq.in_timer = cpu->in_timer;
    task->softirq.block_done = cpu->block_done;
}

void tl_interrupts_resume(TlModel *model, const TlNow *now, guint32 thread)
{
    TlCpu *cpu = now->cpu;
    TlTask *task = tl_task(model, thread);
    if (G_LIKELY(!task->has_softirq))
        return;
    task->has_softirq = FALSE;
    /* A thread cannot migrate in a softirq. After lost events, the softirq may have ended. */
    if (task->last_lane != (gint32)now->lane ||
        MAX(cpu->interrupts_lost, cpu->switches_lost) >= task->softirq.since)
        return;
    cpu->interrupts[0] = task->softirq.interrupt;
    cpu->depth = 1;
    cpu->in_timer = task->softirq.in_timer;
    cpu->block_done = task->softirq.block_done;
}

void tl_interrupts_on_entry(TlModel *model, TlNow *now)
{
    TlCpu *cpu = now->cpu;
    if (now->time < cpu->interrupts_lost)
        return;
    guint16 interrupt = interrupt_of(model, now);
    /* A softirq runs inside no other, and nothing interrupts itself: those exits were missed. */
    if (now->class->role == TL_ROLE_SOFTIRQ_ENTRY)
        cpu->depth = 0;
    for (guint8 i = 0; i < cpu->depth; i++)
        if (cpu->interrupts[i] == interrupt)
            cpu->depth = i;
    if (cpu->depth < TL_MAX_NESTED_INTERRUPTS) {
        cpu->interrupts[cpu->depth++] = interrupt;
        append_states(model, now->lane, now->time);
    }
}

void tl_interrupts_on_exit(TlModel *model, TlNow *now)
{
    const TlCpu *cpu = now->cpu;
    gboolean soft = now->class->role == TL_ROLE_SOFTIRQ_EXIT;
    for (guint depth = cpu->depth; depth-- > 0;)
        if (tl_trace_interrupt(model->trace, cpu->interrupts[depth])->soft == (guint32)soft) {
            tl_interrupts_unwind(model, now->lane, depth, now->time);
            return;
        }
}

void tl_interrupts_on_dump(TlModel *model, TlNow *now)
{
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    g_hash_table_insert(tl_host(model, now->host)->irq_names,
                        GUINT_TO_POINTER(tl_now_integer(now, TL_SLOT_NUMBER, 0)),
                        (gpointer)tl_intern((const char *)name.data, name.size));
}

void tl_interrupts_on_timer(TlModel *model, TlNow *now)
{
    now->cpu->in_timer = now->class->role == TL_ROLE_TIMER_ENTRY;
}

/* Whoever is woken before the interrupt ends was waiting for this. */
void tl_interrupts_on_block_done(TlModel *model, TlNow *now)
{
    now->cpu->block_done = now->cpu->depth > 0;
}
