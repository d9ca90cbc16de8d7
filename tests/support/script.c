#include "support/script.h"

#include "support/harness.h"

/* "$1" is the first argument; "$1n", "$1t" and "$1p" are a task's name, thread and process. */
static const struct {
    const char *word, *expansion;
} shorthands[] = {
    {"switch", "sched_switch prev_comm=$1n prev_tid=$1t prev_prio=20 prev_state=$2s "
               "next_comm=$3n next_tid=$3t next_prio=20"},
    {"waking", "sched_waking comm=$1n tid=$1t prio=20"},
    {"wakeup", "sched_wakeup comm=$1n tid=$1t prio=20"},
    {"wakeup_new", "sched_wakeup_new comm=$1n tid=$1t prio=20"},
    {"exit", "sched_process_exit comm=$1n tid=$1t prio=20"},
    {"free", "sched_process_free comm=$1n tid=$1t prio=20"},
    {"fork", "sched_process_fork parent_comm=$1n parent_tid=$1t parent_pid=$1p "
             "child_comm=$2n child_tid=$2t child_pid=$2p"},
    {"exec", "sched_process_exec filename=$1 tid=$2 old_tid=$3"},
    {"dump", "lttng_statedump_process_state tid=$1t pid=$1p ppid=$2 name=$1n status=$3"},
    {"enter", "syscall_entry_$1 fd=3"},
    {"leave", "syscall_exit_$1 ret=$2"},
    {"irq", "irq_handler_entry irq=$1 name=disk"},
    {"irq_done", "irq_handler_exit irq=$1 ret=1"},
    {"raise", "irq_softirq_raise vec=$1"},
    {"softirq", "irq_softirq_entry vec=$1"},
    {"softirq_done", "irq_softirq_exit vec=$1"},
};

static const char *part_of(const char *argument, char part)
{
    static const char *const states[] = {
        ['R'] = "256", ['S'] = "1", ['D'] = "2", ['T'] = "4", ['X'] = "16"};
    if (!part || (part == 's' && g_ascii_isdigit(*argument)))
        return argument;
    if (part == 's')
        return states[(guchar)*argument];
    char **task = split(g_str_equal(argument, "idle") ? "swapper:0" : argument, ":");
    return part == 'n' ? task[0] : part == 'p' && task[2] ? task[2] : task[1];
}

static char **expand(char **words)
{
    for (guint i = 0; i < G_N_ELEMENTS(shorthands); i++) {
        if (!g_str_equal(words[0], shorthands[i].word))
            continue;
        char **expanded = split(shorthands[i].expansion, " ");
        for (char **word = expanded; *word; word++) {
            const char *hole = strchr(*word, '$');
            if (!hole)
                continue;
            char *filled = g_strdup_printf("%.*s%s", (int)(hole - *word), *word,
                                           part_of(words[hole[1] - '0'], hole[2]));
            g_free(*word);
            *word = filled;
        }
        return expanded;
    }
    return words;
}

static gint64 integer(const char *word)
{
    return g_ascii_strtoll(word, NULL, 10);
}

static void add_event(Writer *writer, gint64 time, guint cpu, char **words)
{
    EventType type = {.name = words[0]};
    Value values[MAX_EVENT_FIELDS];
    for (guint i = 0; i < MAX_EVENT_FIELDS && words[i + 1]; i++) {
        char *name = words[i + 1], *value = strchr(name, '=');
        *value++ = '\0';
        FieldType kind = FIELD_STRING;
        if (g_str_has_suffix(name, "comm"))
            kind = FIELD_COMM;
        else if (g_ascii_string_to_signed(value, 10, G_MININT64, G_MAXINT64, NULL, NULL))
            kind = g_str_has_suffix(name, "id") ? FIELD_INT : FIELD_LONG;
        type.fields[i] = (Field){.name = name, .type = kind};
        values[i] = kind <= FIELD_LONG ? (Value){.number = integer(value)} : (Value){.text = value};
    }
    writer_add(writer, time, cpu, writer_declare(writer, &type), values);
}

void write_trace_of(const char *folder, Machine machine, const char *script)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    guint n_cpus = 0;
    for (char **line = split(script, "\n"); *line; line++) {
        char **words = NULL;
        if (!g_shell_parse_argv(*line, NULL, &words, NULL))
            g_error("cannot split \"%s\"", *line);
        g_ptr_array_add(lines, free_after_case(words, (GDestroyNotify)g_strfreev));
        n_cpus = MAX(n_cpus, integer(words[1]) + 1);
    }
    Writer *writer = writer_new(folder, machine, n_cpus);
    for (guint i = 0; i < lines->len; i++) {
        char **words = lines->pdata[i];
        gint64 time = integer(words[0]), cpu = integer(words[1]);
        if (g_str_equal(words[2], "lose"))
            writer_lose(writer, time, integer(words[3]), cpu, integer(words[4]));
        else
            add_event(writer, time, cpu, expand(words + 2));
    }
    writer_finish(writer);
}

void write_trace(const char *script)
{
    write_trace_of("trace", (Machine){0}, script);
}
