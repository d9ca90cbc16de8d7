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

/* The first word that matches, and whose required fields exist, wins. */
static const Word words[] = {
    {"sched_switch",
     TL_ROLE_SWITCH,
     {{TL_SLOT_TID, "!prev_tid prev_pid"},
      {TL_SLOT_NAME, "prev_comm"},
      {TL_SLOT_PRIORITY, "prev_prio"},
      {TL_SLOT_STATE, "prev_state"},
      {TL_SLOT_OTHER_TID, "!next_tid next_pid"},
      {TL_SLOT_OTHER_NAME, "next_comm"},
      {TL_SLOT_OTHER_PRIORITY, "next_prio"}}},
    {"sched_waking", TL_ROLE_WAKING, {SUBJECT}},
    {"sched_wakeup", TL_ROLE_WAKEUP, {SUBJECT, {TL_SLOT_RESULT, "success"}}},
    {"sched_wakeup_new", TL_ROLE_WAKEUP_NEW, {SUBJECT}},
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
     {{TL_SLOT_NUMBER, "!id"}}},
    {"sys_exit syscall_exit_unknown compat_syscall_exit_unknown exit_syscall",
     TL_ROLE_SYSCALL_EXIT,
     {{TL_SLOT_RESULT, "!ret"}}},
    {"syscall_exit_* compat_syscall_exit_*", TL_ROLE_SYSCALL_EXIT, {{TL_SLOT_RESULT, "ret"}}},
    {"sys_exit_*", TL_ROLE_SYSCALL_EXIT, {{TL_SLOT_RESULT, "!ret"}}},
    {"syscall_entry_* compat_syscall_entry_* sys_enter_* sys_* compat_sys_*",
     TL_ROLE_SYSCALL_ENTRY,
     {{0}}},
    {"*_entry", TL_ROLE_VECTOR_ENTRY, {{TL_SLOT_NUMBER, "!vector"}}},
    {"*_exit", TL_ROLE_IRQ_EXIT, {{TL_SLOT_NUMBER, "!vector"}}},
};

static const Binding contexts[] = {
    {TL_SLOT_OWN_TID, "common_pid perf_tid tid vtid"},
    {TL_SLOT_OWN_PID, "perf_pid common_tgid pid vpid"},
    {TL_SLOT_OWN_NAME, "procname common_comm"},
    {TL_SLOT_OWN_CPU, "perf_cpu cpu_id"},
    {TL_SLOT_OWN_FLAGS, "common_flags"},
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
    gboolean text = slot == TL_SLOT_NAME || slot == TL_SLOT_OTHER_NAME || slot == TL_SLOT_OWN_NAME;
    return field->kind == (text ? TL_FIELD_TEXT : TL_FIELD_INTEGER);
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
    class->role = word->role;
    class->detail = detail;
    return TRUE;
}

/* perf puts a kernel subsystem before the name. Any other prefix is a program's own provider,
 * whose "app:sched_switch" is not the kernel's. */
static const char *without_subsystem(const char *name)
{
    static const char *const subsystems[] = {"sched:", "task:",     "irq:",          "irq_vectors:",
                                             "timer:", "syscalls:", "raw_syscalls:", "block:"};
    for (guint i = 0; i < G_N_ELEMENTS(subsystems); i++)
        if (g_str_has_prefix(name, subsystems[i]))
            return name + strlen(subsystems[i]);
    return name;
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

    const char *event = without_subsystem(class->name);
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strchr(event, ':') && !strchr(words[i].events, ':'))
            continue;
        if (bind_word(class, &words[i], event))
            break;
    }
    if (g_str_has_prefix(event, "compat_"))
        dialect.architecture = tl_architecture_compat(dialect.architecture);
    class->dialect = dialect;
    return tl_catalog_add_class(catalog, class, error);
}
