#include "reader/vocabulary.h"

#include "base/text.h"
#include "reader/dialect.h"

typedef struct {
    TlSlot slot;
    const char *fields; /* the names that tracers use, best first; a leading "!" means required */
} Binding;

enum { MAX_BINDINGS = 7 };

typedef struct {
    /* A "*" stands for the name of a system call or vector. */
    const char *events;
    TlRole role;
    Binding bindings[MAX_BINDINGS];
} Word;

#define SUBJECT                                                                                    \
    {TL_SLOT_TID, "!tid pid"}, {TL_SLOT_NAME, "comm"},                                             \
    {                                                                                              \
        TL_SLOT_PRIORITY, "prio"                                                                   \
    }

#define KERNEL_CALL                                                                                \
    {TL_SLOT_NUMBER, "!depth"}, {TL_SLOT_NAME, "func_symbol func"},                                \
    {                                                                                              \
        TL_SLOT_ADDRESS, "func"                                                                    \
    }

/* The first word that matches, and whose required fields exist, wins. */
static const Word words[] = {
    {"sched_switch perf_record_switch",
     TL_ROLE_SWITCH,
     {{TL_SLOT_TID, "!prev_tid prev_pid"},
      {TL_SLOT_NAME, "prev_comm"},
      {TL_SLOT_PRIORITY, "prev_prio"},
      {TL_SLOT_STATE, "prev_state"},
      {TL_SLOT_OTHER_TID, "!next_tid next_pid"},
      {TL_SLOT_OTHER_NAME, "next_comm"},
      {TL_SLOT_OTHER_PRIORITY, "next_prio"}}},
    {"sched_waking", TL_ROLE_WAKING, {SUBJECT, {TL_SLOT_CPU, "target_cpu"}}},
    {"sched_wakeup",
     TL_ROLE_WAKEUP,
     {SUBJECT, {TL_SLOT_CPU, "target_cpu"}, {TL_SLOT_RESULT, "success"}}},
    {"sched_wakeup_new", TL_ROLE_WAKEUP_NEW, {SUBJECT, {TL_SLOT_CPU, "target_cpu"}}},
    /* LTTng's: a "pid" is a process. */
    {"sched_process_fork",
     TL_ROLE_FORK,
     {{TL_SLOT_TID, "!parent_tid"},
      {TL_SLOT_PID, "parent_pid"},
      {TL_SLOT_NAME, "parent_comm"},
      {TL_SLOT_OTHER_TID, "!child_tid"},
      {TL_SLOT_OTHER_PID, "child_pid"},
      {TL_SLOT_OTHER_NAME, "child_comm"}}},
    /* The kernel's: a "pid" is a thread. */
    {"sched_process_fork",
     TL_ROLE_FORK,
     {{TL_SLOT_TID, "!parent_pid pid"},
      {TL_SLOT_NAME, "parent_comm comm"},
      {TL_SLOT_OTHER_TID, "!child_pid"},
      {TL_SLOT_OTHER_NAME, "child_comm"}}},
    {"task_newtask",
     TL_ROLE_FORK,
     {{TL_SLOT_OTHER_TID, "!tid pid"},
      {TL_SLOT_OTHER_NAME, "comm"},
      {TL_SLOT_FLAGS, "clone_flags"}}},
    {"sched_process_exec",
     TL_ROLE_EXEC,
     {{TL_SLOT_TID, "!tid pid"},
      {TL_SLOT_OTHER_TID, "old_tid old_pid"},
      {TL_SLOT_NAME, "filename"}}},
    {"sched_process_exit", TL_ROLE_EXIT, {SUBJECT}},
    {"sched_process_free", TL_ROLE_FREE, {SUBJECT}},
    {"task_rename", TL_ROLE_RENAME, {{TL_SLOT_TID, "tid pid"}, {TL_SLOT_NAME, "!newcomm"}}},
    {"lttng_statedump_process_state",
     TL_ROLE_TASK_DUMP,
     {{TL_SLOT_TID, "!tid"},
      {TL_SLOT_PID, "pid"},
      {TL_SLOT_OTHER_PID, "ppid"},
      {TL_SLOT_NAME, "name"},
      {TL_SLOT_STATE, "status"}}},
    {"lttng_statedump_interrupt",
     TL_ROLE_IRQ_DUMP,
     {{TL_SLOT_NUMBER, "!irq"}, {TL_SLOT_NAME, "action"}}},
    {"irq_handler_entry", TL_ROLE_IRQ_ENTRY, {{TL_SLOT_NUMBER, "!irq"}, {TL_SLOT_NAME, "name"}}},
    {"irq_handler_exit", TL_ROLE_IRQ_EXIT, {{0}}},
    {"x86_irq_vectors_*_entry", TL_ROLE_VECTOR_ENTRY, {{TL_SLOT_NUMBER, "vector"}}},
    {"x86_irq_vectors_*_exit", TL_ROLE_IRQ_EXIT, {{0}}},
    {"softirq_entry irq_softirq_entry", TL_ROLE_SOFTIRQ_ENTRY, {{TL_SLOT_NUMBER, "!vec"}}},
    {"softirq_exit irq_softirq_exit", TL_ROLE_SOFTIRQ_EXIT, {{0}}},
    {"hrtimer_expire_entry timer_hrtimer_expire_entry timer_expire_entry",
     TL_ROLE_TIMER_ENTRY,
     {{0}}},
    {"hrtimer_expire_exit timer_hrtimer_expire_exit timer_expire_exit", TL_ROLE_TIMER_EXIT, {{0}}},
    {"block_rq_complete", TL_ROLE_BLOCK_DONE, {{0}}},
    {"sys_enter syscall_entry_unknown compat_syscall_entry_unknown sys_unknown compat_sys_unknown",
     TL_ROLE_SYSCALL_ENTRY,
     {{TL_SLOT_NUMBER, "!id"}, {TL_SLOT_ARGUMENTS, "args"}}},
    {"sys_exit syscall_exit_unknown compat_syscall_exit_unknown exit_syscall",
     TL_ROLE_SYSCALL_EXIT,
     {{TL_SLOT_RESULT, "!ret"}}},
    {"syscall_exit_* compat_syscall_exit_*", TL_ROLE_SYSCALL_EXIT, {{TL_SLOT_RESULT, "ret"}}},
    {"sys_exit_*", TL_ROLE_SYSCALL_EXIT, {{TL_SLOT_RESULT, "!ret"}}},
    {"syscall_entry_* compat_syscall_entry_* sys_enter_* sys_* compat_sys_*",
     TL_ROLE_SYSCALL_ENTRY,
     {{TL_SLOT_ADDRESS, "uaddr waiters"}, {TL_SLOT_FLAGS, "op"}, {TL_SLOT_STATE, "val"}}},
    {"lttng_ust_statedump:bin_info lttng_ust_statedump:soinfo lttng_ust_lib:load "
     "lttng_ust_dl:dlopen",
     TL_ROLE_MAP,
     {{TL_SLOT_ADDRESS, "!baddr"},
      {TL_SLOT_SIZE, "!memsz"},
      {TL_SLOT_NAME, "!path sopath"},
      {TL_SLOT_FLAGS, "is_pic"}}},
    {"lttng_ust_statedump:build_id lttng_ust_lib:build_id lttng_ust_dl:build_id",
     TL_ROLE_BUILD_ID,
     {{TL_SLOT_ADDRESS, "!baddr"}, {TL_SLOT_BUILD_ID, "!build_id"}}},
    {"lttng_ust_cyg_profile:func_entry lttng_ust_cyg_profile_fast:func_entry",
     TL_ROLE_FUNCTION_ENTRY,
     {{TL_SLOT_ADDRESS, "!addr"}}},
    {"lttng_ust_cyg_profile:func_exit lttng_ust_cyg_profile_fast:func_exit",
     TL_ROLE_FUNCTION_EXIT,
     {{TL_SLOT_ADDRESS, "addr"}}},
    {"funcgraph_entry", TL_ROLE_KERNEL_ENTRY, {KERNEL_CALL}},
    {"funcgraph_exit",
     TL_ROLE_KERNEL_EXIT,
     {KERNEL_CALL, {TL_SLOT_CALL_TIME, "calltime"}, {TL_SLOT_RETURN_TIME, "rettime"}}},
    {"lttng_ust_pthread:pthread_mutex_lock_req",
     TL_ROLE_MUTEX_REQUEST,
     {{TL_SLOT_ADDRESS, "!mutex"}}},
    {"lttng_ust_pthread:pthread_mutex_lock_acq lttng_ust_pthread:pthread_mutex_trylock",
     TL_ROLE_MUTEX_ACQUIRE,
     {{TL_SLOT_ADDRESS, "!mutex"}, {TL_SLOT_RESULT, "status"}}},
    {"lttng_ust_pthread:pthread_mutex_unlock",
     TL_ROLE_MUTEX_RELEASE,
     {{TL_SLOT_ADDRESS, "!mutex"}, {TL_SLOT_RESULT, "status"}}},
    {"contention_begin",
     TL_ROLE_CONTENTION_BEGIN,
     {{TL_SLOT_ADDRESS, "!lock_addr"}, {TL_SLOT_FLAGS, "flags"}}},
    {"contention_end", TL_ROLE_CONTENTION_END, {{TL_SLOT_ADDRESS, "!lock_addr"}}},
    {"kernel_stack user_stack", TL_ROLE_SAMPLE, {{TL_SLOT_CHAIN, "!callers"}}},
    {"*_entry", TL_ROLE_VECTOR_ENTRY, {{TL_SLOT_NUMBER, "!vector"}}},
    {"*_exit", TL_ROLE_IRQ_EXIT, {{TL_SLOT_NUMBER, "!vector"}}},
};

static const Binding contexts[] = {
    {TL_SLOT_OWN_TID, "common_pid perf_tid tid vtid"},
    {TL_SLOT_OWN_PID, "perf_pid common_tgid pid vpid"},
    {TL_SLOT_OWN_NAMESPACE, "pid_ns"},
    {TL_SLOT_OWN_NAME, "procname common_comm"},
    {TL_SLOT_OWN_CPU, "perf_cpu cpu_id"},
    {TL_SLOT_OWN_FLAGS, "common_flags"},
    {TL_SLOT_PERIOD, "perf_period"},
    {TL_SLOT_CHAIN, "perf_callchain"},
    {TL_SLOT_KERNEL_CHAIN, "callstack_kernel"},
    {TL_SLOT_USER_CHAIN, "callstack_user"},
    {TL_SLOT_REGISTERS, "perf_user_registers"},
    {TL_SLOT_STACK, "perf_user_stack"},
};

/* Steps through a list of names with spaces between them. */
static const char *next_name(const char **list, gsize *length)
{
    const char *name = *list + strspn(*list, "! ");
    *length = strcspn(name, " ");
    *list = name + *length;
    return *length ? name : NULL;
}

static gboolean slot_accepts(TlSlot slot, const TlField *field)
{
    /* ftrace text prints a call chain as names. */
    if (slot == TL_SLOT_CHAIN && field->kind == TL_FIELD_TEXT && !field->context)
        return TRUE;
    gboolean text = slot == TL_SLOT_NAME || slot == TL_SLOT_OTHER_NAME || slot == TL_SLOT_OWN_NAME;
    gboolean array = slot == TL_SLOT_CHAIN || slot == TL_SLOT_KERNEL_CHAIN ||
                     slot == TL_SLOT_USER_CHAIN || slot == TL_SLOT_REGISTERS ||
                     slot == TL_SLOT_STACK || slot == TL_SLOT_BUILD_ID || slot == TL_SLOT_ARGUMENTS;
    return field->kind == (text ? TL_FIELD_TEXT : array ? TL_FIELD_INTEGERS : TL_FIELD_INTEGER);
}

static gint16 find_field(const TlClass *class, const Binding *binding, gboolean context)
{
    const char *list = binding->fields, *name;
    gsize length;
    while ((name = next_name(&list, &length)))
        for (guint i = 0; i < class->n_fields; i++) {
            const TlField *field = &class->fields[i];
            if (field->context == context && strncmp(field->name, name, length) == 0 &&
                !field->name[length] && slot_accepts(binding->slot, field))
                return (gint16)i;
        }
    return -1;
}

/* On a match, @detail is what the "*" stood for, or NULL. */
static gboolean match_event(const char *list, const char *event, const char **detail)
{
    const char *pattern;
    gsize length, event_length = strlen(event);
    while ((pattern = next_name(&list, &length))) {
        const char *star = memchr(pattern, '*', length);
        gsize head = star ? (gsize)(star - pattern) : length, tail = star ? length - head - 1 : 0;
        if ((star ? event_length > head + tail : event_length == length) &&
            strncmp(event, pattern, head) == 0 &&
            strncmp(event + event_length - tail, pattern + length - tail, tail) == 0) {
            *detail = star ? tl_intern(event + head, (gssize)(event_length - head - tail)) : NULL;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean bind_word(TlClass *class, const Word *word, const char *event)
{
    const char *detail;
    if (!match_event(word->events, event, &detail))
        return FALSE;
    const Binding *end = word->bindings;
    for (; end < word->bindings + MAX_BINDINGS && end->fields; end++)
        if (end->fields[0] == '!' && find_field(class, end, FALSE) < 0)
            return FALSE;
    for (const Binding *binding = word->bindings; binding < end; binding++)
        class->slots[binding->slot] = find_field(class, binding, FALSE);
    if (tl_class_has(class, TL_SLOT_ADDRESS))
        class->fields[class->slots[TL_SLOT_ADDRESS]].hex = TRUE;
    class->role = word->role;
    class->detail = detail;
    return TRUE;
}

const TlClass *tl_vocabulary_add(TlCatalog *catalog, TlClass *class, TlDialect dialect,
                                 GError **error)
{
    for (guint i = 0; i < class->n_fields; i++) {
        TlField *field = &class->fields[i];
        if (g_str_has_prefix(field->name, "common_") || g_str_has_prefix(field->name, "perf_"))
            field->context = TRUE;
    }
    for (guint i = 0; i < G_N_ELEMENTS(contexts); i++)
        class->slots[contexts[i].slot] = find_field(class, &contexts[i], TRUE);
    class->virtual_ids = tl_class_has(class, TL_SLOT_OWN_TID) &&
                         class->fields[class->slots[TL_SLOT_OWN_TID]].name[0] == 'v';

    const char *event = tl_class_short_name(class);
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strchr(event, ':') && !strchr(words[i].events, ':'))
            continue;
        if (bind_word(class, &words[i], event))
            break;
    }
    if (!class->role && tl_class_has(class, TL_SLOT_CHAIN))
        class->role = TL_ROLE_SAMPLE;
    if (g_str_has_prefix(event, "compat_"))
        dialect.architecture = tl_architecture_compat(dialect.architecture);
    class->dialect = dialect;
    return tl_catalog_add_class(catalog, class, error);
}
