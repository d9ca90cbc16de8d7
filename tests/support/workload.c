#include "support/workload.h"

const char *const workload_calls[WORKLOAD_CALLS] = {"read", "write", "futex", "poll"};

enum { SWITCH, WAKING, WAKEUP, DUMP, IRQ_ENTRY, IRQ_EXIT, FIRST_CALL };
enum { NO_CALL = -1, STATE_PREEMPTED = 256, STATE_SLEEPING = 1, DUMP_WAITING = 5, PRIORITY = 20 };

static const EventType types[FIRST_CALL] = {
    [SWITCH] = {.name = "sched_switch",
                .fields = {{"prev_comm", FIELD_COMM},
                           {"prev_tid", FIELD_INT},
                           {"prev_prio", FIELD_INT},
                           {"prev_state", FIELD_LONG},
                           {"next_comm", FIELD_COMM},
                           {"next_tid", FIELD_INT},
                           {"next_prio", FIELD_INT}}},
    [WAKING] = {.name = "sched_waking",
                .fields = {{"comm", FIELD_COMM},
                           {"tid", FIELD_INT},
                           {"prio", FIELD_INT},
                           {"target_cpu", FIELD_INT}}},
    [WAKEUP] = {.name = "sched_wakeup",
                .fields = {{"comm", FIELD_COMM},
                           {"tid", FIELD_INT},
                           {"prio", FIELD_INT},
                           {"target_cpu", FIELD_INT}}},
    [DUMP] = {.name = "lttng_statedump_process_state",
              .fields = {{"tid", FIELD_INT},
                         {"pid", FIELD_INT},
                         {"ppid", FIELD_INT},
                         {"name", FIELD_COMM},
                         {"status", FIELD_INT}}},
    [IRQ_ENTRY] = {.name = "irq_handler_entry",
                   .fields = {{"irq", FIELD_INT}, {"name", FIELD_STRING}}},
    [IRQ_EXIT] = {.name = "irq_handler_exit", .fields = {{"irq", FIELD_INT}, {"ret", FIELD_INT}}},
};

enum { READ_CALL = 0, FUTEX_CALL = 2, FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

/* The events of instrumented threads, whose ids follow those of the system calls. */
enum { FUNCTION_ENTRY = FIRST_CALL + 2 * WORKLOAD_CALLS, FUNCTION_EXIT, REQUEST, ACQUIRE, RELEASE };

static const EventType user_space_types[] = {
    {"lttng_ust_cyg_profile:func_entry", {{"addr", FIELD_LONG}}},
    {"lttng_ust_cyg_profile:func_exit", {{"addr", FIELD_LONG}}},
    {"lttng_ust_pthread:pthread_mutex_lock_req", {{"mutex", FIELD_LONG}}},
    {"lttng_ust_pthread:pthread_mutex_lock_acq", {{"mutex", FIELD_LONG}, {"status", FIELD_INT}}},
    {"lttng_ust_pthread:pthread_mutex_unlock", {{"mutex", FIELD_LONG}, {"status", FIELD_INT}}},
};

enum { MARK = FUNCTION_ENTRY, MARK_DEPTH = 2, MARK_NAMES = 200 };

static const EventType mark_type = {"print", {{"buf", FIELD_STRING}}};

/* Each function calls any of a few others, which makes 364 functions in all. */
enum { MAX_DEPTH = 6, CALLEES = 3, CODE_ADDRESS = 0x400000, FUNCTION_BYTES = 64 };
enum { MUTEX_ADDRESS = 0x600000 };

typedef struct Mutex Mutex;

typedef struct {
    char name[COMM_BYTES];
    Span span; /* the one that it is in */
    int call;  /* an index into workload_calls, or NO_CALL */
    guint call_record;
    gboolean has_run;

    Mutex *mutex; /* NULL unless it is instrumented */
    gboolean wants_mutex;
    guint depth;
    guint function; /* the callees of n are CALLEES * n + 1 and the following */
} Thread;

struct Mutex {
    Thread *holder;
    Thread *sleepers[WORKLOAD_THREADS_PER_PROCESS];
    guint n_sleepers;
};

typedef struct {
    Workload workload;
    Writer *writer;
    guint64 random, n_events;
    gint64 now;
    Thread *threads, idle;
    Thread **running; /* by CPU */
    GPtrArray *runnable, *blocked, *blocked_instrumented;
    Mutex *mutexes; /* by process */
} Kernel;

/* SplitMix64: GRand would be most of the time that a benchmark's trace takes to write. */
static guint below(Kernel *kernel, guint limit)
{
    guint64 x = kernel->random += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return (x >> 32) * limit >> 32;
}

static void pass_time(Kernel *kernel)
{
    kernel->now += 1 + below(kernel, 2000);
}

static void emit(Kernel *kernel, guint cpu, guint id, const Value *values)
{
    writer_add(kernel->writer, kernel->now, cpu, id, values);
    kernel->n_events++;
    if (kernel->workload.history)
        g_array_append_val(kernel->workload.history->event_times, kernel->now);
}

static void begin(Kernel *kernel, Thread *thread, Activity activity)
{
    thread->span.end = kernel->now;
    if (kernel->workload.history && thread != &kernel->idle)
        g_array_append_val(kernel->workload.history->spans, thread->span);
    thread->span.begin = kernel->now;
    thread->span.activity = activity;
}

static void resume(Kernel *kernel, Thread *thread)
{
    begin(kernel, thread, thread->call == NO_CALL ? DOING_USER : DOING_SYSCALL);
}

static Thread *take_any(Kernel *kernel, GPtrArray *threads)
{
    return g_ptr_array_steal_index_fast(threads, below(kernel, threads->len));
}

static void enter_or_leave_call(Kernel *kernel, guint cpu)
{
    Thread *thread = kernel->running[cpu];
    History *history = kernel->workload.history;
    if (thread->call == NO_CALL) {
        thread->call = (int)below(kernel, WORKLOAD_CALLS);
        /* Where there are mutexes, only they use futexes. */
        if (thread->call == FUTEX_CALL && kernel->workload.instrumented)
            thread->call = READ_CALL;
        emit(kernel, cpu, FIRST_CALL + 2 * thread->call,
             (Value[]){{below(kernel, 64)}, {below(kernel, 65536)}});
        if (history) {
            thread->call_record = history->calls->len;
            Call call = {.begin = kernel->now,
                         .end = G_MAXINT64,
                         .tid = thread->span.tid,
                         .name = thread->call};
            g_array_append_val(history->calls, call);
        }
    } else {
        gboolean is_for_mutex = thread->mutex && thread->call == FUTEX_CALL;
        gboolean failed = !is_for_mutex && below(kernel, 10) == 0;
        gint64 success = is_for_mutex && thread->wants_mutex ? 0 : 1;
        emit(kernel, cpu, FIRST_CALL + 2 * thread->call + 1, (Value[]){{failed ? -11 : success}});
        if (history) {
            g_array_index(history->calls, Call, thread->call_record).end = kernel->now;
            g_array_index(history->calls, Call, thread->call_record).failed = failed;
        }
        thread->call = NO_CALL;
    }
    resume(kernel, thread);
}

static void block(Kernel *kernel, Thread *thread)
{
    if (thread->wants_mutex && thread->mutex->holder)
        thread->mutex->sleepers[thread->mutex->n_sleepers++] = thread;
    else
        g_ptr_array_add(thread->mutex ? kernel->blocked_instrumented : kernel->blocked, thread);
}

static void reschedule(Kernel *kernel, guint cpu, gboolean preempt)
{
    Thread *from = kernel->running[cpu];
    Thread *to = kernel->runnable->len ? take_any(kernel, kernel->runnable) : &kernel->idle;
    gint64 state = from == &kernel->idle ? 0 : preempt ? STATE_PREEMPTED : STATE_SLEEPING;
    emit(kernel, cpu, SWITCH,
         (Value[]){{.text = from->name},
                   {from->span.tid},
                   {PRIORITY},
                   {state},
                   {.text = to->name},
                   {to->span.tid},
                   {PRIORITY}});
    if (kernel->workload.history) {
        Switch record = {.time = kernel->now,
                         .cpu = (gint32)cpu,
                         .from = from->span.tid,
                         .to = to->span.tid,
                         .preempted = preempt};
        g_array_append_val(kernel->workload.history->switches, record);
    }
    if (from != &kernel->idle) {
        begin(kernel, from, preempt ? DOING_RUNNABLE : DOING_BLOCKED);
        if (preempt)
            g_ptr_array_add(kernel->runnable, from);
        else
            block(kernel, from);
    }
    resume(kernel, to);
    to->span.cpu = (gint32)cpu;
    kernel->running[cpu] = to;
    /* Until its first system call, a trace cannot say in which mode a thread runs. */
    if (to != &kernel->idle && !to->has_run)
        enter_or_leave_call(kernel, cpu);
    to->has_run = TRUE;
}

static void wake(Kernel *kernel, guint cpu, Thread *thread)
{
    const Value values[] = {{.text = thread->name}, {thread->span.tid}, {PRIORITY}, {cpu}};
    emit(kernel, cpu, WAKING, values);
    begin(kernel, thread, DOING_RUNNABLE);
    g_ptr_array_add(kernel->runnable, thread);
    pass_time(kernel);
    emit(kernel, cpu, WAKEUP, values);
}

static void wake_any(Kernel *kernel, guint cpu)
{
    gboolean instrumented =
        kernel->blocked_instrumented->len && (!kernel->blocked->len || below(kernel, 2));
    wake(kernel, cpu,
         take_any(kernel, instrumented ? kernel->blocked_instrumented : kernel->blocked));
}

static void enter_or_leave_function(Kernel *kernel, guint cpu)
{
    Thread *thread = kernel->running[cpu];
    gboolean enters = thread->depth < 2 || (thread->depth < MAX_DEPTH && below(kernel, 2));
    if (enters && thread->depth++ > 0)
        thread->function = CALLEES * thread->function + 1 + below(kernel, CALLEES);
    emit(kernel, cpu, enters ? FUNCTION_ENTRY : FUNCTION_EXIT,
         (Value[]){{CODE_ADDRESS + FUNCTION_BYTES * thread->function}});
    if (!enters) {
        thread->depth--;
        thread->function = (thread->function - 1) / CALLEES;
    }
}

static void enter_futex(Kernel *kernel, guint cpu, gint64 operation)
{
    kernel->running[cpu]->call = FUTEX_CALL;
    emit(kernel, cpu, FIRST_CALL + 2 * FUTEX_CALL, (Value[]){{MUTEX_ADDRESS}, {operation}});
    pass_time(kernel);
}

static void lock_mutex(Kernel *kernel, guint cpu)
{
    Thread *thread = kernel->running[cpu];
    if (!thread->wants_mutex) {
        emit(kernel, cpu, REQUEST, (Value[]){{MUTEX_ADDRESS}});
        pass_time(kernel);
    }
    thread->wants_mutex = thread->mutex->holder != NULL;
    if (thread->wants_mutex) {
        enter_futex(kernel, cpu, FUTEX_WAIT_PRIVATE);
        reschedule(kernel, cpu, FALSE);
    } else {
        thread->mutex->holder = thread;
        emit(kernel, cpu, ACQUIRE, (Value[]){{MUTEX_ADDRESS}, {0}});
    }
}

static void unlock_mutex(Kernel *kernel, guint cpu)
{
    Mutex *mutex = kernel->running[cpu]->mutex;
    mutex->holder = NULL;
    if (mutex->n_sleepers) {
        enter_futex(kernel, cpu, FUTEX_WAKE_PRIVATE);
        wake(kernel, cpu, mutex->sleepers[--mutex->n_sleepers]);
        pass_time(kernel);
        enter_or_leave_call(kernel, cpu);
        pass_time(kernel);
    }
    emit(kernel, cpu, RELEASE, (Value[]){{MUTEX_ADDRESS}, {0}});
}

/* Several events at a time, so that they are a large part of the trace. */
static void run_instrumented(Kernel *kernel, guint cpu)
{
    Thread *thread = kernel->running[cpu];
    for (guint n = thread->wants_mutex ? 0 : below(kernel, 8); n > 0; n--) {
        enter_or_leave_function(kernel, cpu);
        pass_time(kernel);
    }
    if (thread->mutex->holder == thread)
        unlock_mutex(kernel, cpu);
    else if (thread->wants_mutex || below(kernel, 2))
        lock_mutex(kernel, cpu);
    else
        enter_or_leave_call(kernel, cpu);
}

static gboolean wants_mark(Kernel *kernel, const Thread *thread)
{
    return kernel->workload.has_marks && thread->call == NO_CALL &&
           workload_pid(thread->span.tid) == thread->span.tid && below(kernel, 2);
}

static void write_mark(Kernel *kernel, guint cpu)
{
    Thread *thread = kernel->running[cpu];
    char text[32] = "E";
    if (below(kernel, 3) == 0) {
        g_snprintf(text, sizeof text, "C|%d|queue|%u", thread->span.tid, below(kernel, 1000));
    } else if (below(kernel, MARK_DEPTH) < thread->depth) {
        thread->depth--;
    } else {
        g_snprintf(text, sizeof text, "B|%d|step %u", thread->span.tid, below(kernel, MARK_NAMES));
        thread->depth++;
    }
    emit(kernel, cpu, MARK, (Value[]){{.text = text}});
}

static void interrupt(Kernel *kernel, guint cpu)
{
    emit(kernel, cpu, IRQ_ENTRY, (Value[]){{25}, {.text = "virtio0"}});
    begin(kernel, kernel->running[cpu], DOING_IRQ);
    pass_time(kernel);
    emit(kernel, cpu, IRQ_EXIT, (Value[]){{25}, {1}});
    resume(kernel, kernel->running[cpu]);
}

static void step(Kernel *kernel)
{
    guint cpu = below(kernel, kernel->workload.cpus), dice = below(kernel, 100);
    gboolean idle = kernel->running[cpu] == &kernel->idle;
    pass_time(kernel);
    if (dice < 12 && (kernel->blocked->len || kernel->blocked_instrumented->len))
        wake_any(kernel, cpu);
    else if (dice < 20 || (idle && !kernel->runnable->len))
        interrupt(kernel, cpu);
    else if (dice < 35 || idle)
        reschedule(kernel, cpu, FALSE);
    else if (dice < 40 && kernel->runnable->len)
        reschedule(kernel, cpu, TRUE);
    else if (kernel->running[cpu]->mutex && kernel->running[cpu]->call == NO_CALL)
        run_instrumented(kernel, cpu);
    else if (wants_mark(kernel, kernel->running[cpu]))
        write_mark(kernel, cpu);
    else
        enter_or_leave_call(kernel, cpu);
}

static void declare_types(Writer *writer, gboolean instrumented)
{
    for (guint i = 0; i < FIRST_CALL; i++)
        writer_declare(writer, &types[i]);
    for (guint i = 0; i < WORKLOAD_CALLS; i++) {
        g_autofree char *entry = g_strconcat("syscall_entry_", workload_calls[i], NULL);
        g_autofree char *leave = g_strconcat("syscall_exit_", workload_calls[i], NULL);
        EventType on_file = {.name = g_intern_string(entry),
                             .fields = {{"fd", FIELD_INT}, {"count", FIELD_LONG}}};
        EventType on_futex = {.name = g_intern_string(entry),
                              .fields = {{"uaddr", FIELD_LONG}, {"op", FIELD_INT}}};
        writer_declare(writer, instrumented && i == FUTEX_CALL ? &on_futex : &on_file);
        writer_declare(
            writer, &(EventType){.name = g_intern_string(leave), .fields = {{"ret", FIELD_LONG}}});
    }
    for (guint i = 0; instrumented && i < G_N_ELEMENTS(user_space_types); i++)
        writer_declare(writer, &user_space_types[i]);
}

/* At time 0 every thread is known, and every CPU goes idle. */
static void boot(Kernel *kernel)
{
    for (guint i = 0; i < kernel->workload.threads; i++) {
        Thread *thread = &kernel->threads[i];
        gint32 tid = WORKLOAD_FIRST_TID + (gint32)i;
        *thread = (Thread){.span = {.tid = tid, .activity = DOING_BLOCKED}, .call = NO_CALL};
        if (i < kernel->workload.instrumented)
            thread->mutex = &kernel->mutexes[i / WORKLOAD_THREADS_PER_PROCESS];
        g_snprintf(thread->name, sizeof thread->name, "worker-%u", i);
        emit(kernel, 0, DUMP,
             (Value[]){{tid}, {workload_pid(tid)}, {0}, {.text = thread->name}, {DUMP_WAITING}});
        if (i < kernel->workload.cpus)
            kernel->running[i] = thread;
        else
            block(kernel, thread);
    }
    for (guint cpu = 0; cpu < kernel->workload.cpus; cpu++)
        reschedule(kernel, cpu, FALSE);
}

gint64 workload_write(const char *folder, Workload workload)
{
    g_assert(workload.threads >= workload.cpus);
    g_assert(!workload.instrumented || !(workload.history || workload.has_marks));
    g_autofree Mutex *mutexes =
        g_new0(Mutex, workload.instrumented / WORKLOAD_THREADS_PER_PROCESS + 1);
    g_autofree Thread *threads = g_new0(Thread, workload.threads);
    g_autofree Thread **running = g_new0(Thread *, workload.cpus);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    g_autoptr(GPtrArray) blocked = g_ptr_array_new();
    g_autoptr(GPtrArray) blocked_instrumented = g_ptr_array_new();
    Kernel kernel = {.workload = workload,
                     .writer = writer_new(folder, workload.machine, workload.cpus),
                     .random = workload.seed,
                     .threads = threads,
                     .idle = {.name = "swapper"},
                     .running = running,
                     .runnable = runnable,
                     .blocked = blocked,
                     .blocked_instrumented = blocked_instrumented,
                     .mutexes = mutexes};
    declare_types(kernel.writer, workload.instrumented > 0);
    if (workload.has_marks)
        writer_declare(kernel.writer, &mark_type);
    boot(&kernel);
    while (kernel.n_events < workload.events)
        step(&kernel);
    for (guint i = 0; i < workload.threads; i++)
        begin(&kernel, &threads[i], DOING_BLOCKED);
    writer_finish(kernel.writer);
    return kernel.now;
}
