#include "report/advice.h"

typedef enum { LTTNG, PERF, FTRACE, N_TRACERS } Tracer;

typedef struct {
    guint64 roles; /* any of them will do */
    const char *events, *consequence;
    const char *commands[N_TRACERS];
} Need;

#define MUTEXES                                                                                    \
    "lttng enable-event --userspace 'lttng_ust_pthread:*'” and "                                 \
    "“LD_PRELOAD=liblttng-ust-pthread-wrapper.so PROGRAM"
#define ENABLE "lttng enable-event --kernel "

static const Need needs[] = {
    {TL_SWITCH_ROLES,
     "sched_switch",
     "who runs where is unknown",
     {ENABLE "'sched_*'", "perf record -a -e 'sched:*'", "trace-cmd record -e sched"}},
    {TL_WAKE_ROLES,
     "sched_waking",
     "a wait for a CPU after a sleep counts as blocked",
     {ENABLE "sched_waking,sched_wakeup", "perf record -a -e sched:sched_waking",
      "trace-cmd record -e sched_waking"}},
    {TL_SYSCALL_ROLES,
     "system call",
     "user and kernel time cannot be told apart",
     {ENABLE "--syscall --all", "perf record -a -e 'raw_syscalls:*'",
      "trace-cmd record -e raw_syscalls"}},
    {TL_INTERRUPT_ROLES,
     "interrupt",
     "time in interrupts counts as the thread’s own",
     {ENABLE "'irq_*,x86_irq_vectors_*'", "perf record -a -e 'irq:*,irq_vectors:*'",
      "trace-cmd record -e irq -e irq_vectors"}},
    {TL_MUTEX_ROLES,
     "pthread mutex",
     "which thread holds which mutex is unknown",
     {MUTEXES, MUTEXES, MUTEXES}},
};

static Tracer tracer_of(const TlTrace *trace)
{
    const char *format =
        trace->catalog->recordings->len ? tl_catalog_recording(trace->catalog, 0)->format : "";
    return g_str_has_prefix(format, "perf") ? PERF : strstr(format, "trace") ? FTRACE : LTTNG;
}

static GPtrArray *advise(const TlTrace *trace, guint64 wanted)
{
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (const Need *need = needs; need < needs + G_N_ELEMENTS(needs); need++)
        if (need->roles & wanted && !(need->roles & trace->roles))
            g_ptr_array_add(
                sentences,
                g_strdup_printf("The trace has no %s events, so %s. Record them with “%s”.",
                                need->events, need->consequence, need->commands[tracer_of(trace)]));
    return sentences;
}

char *tl_advice_for_missing(const TlTrace *trace, guint64 wanted)
{
    g_autoptr(GPtrArray) sentences = advise(trace, wanted);
    return sentences->len ? g_strjoinv(" ", (char **)sentences->pdata) : NULL;
}

GPtrArray *tl_advice_list(const TlTrace *trace)
{
    return advise(trace, TL_SWITCH_ROLES | TL_WAKE_ROLES | TL_SYSCALL_ROLES | TL_INTERRUPT_ROLES);
}
