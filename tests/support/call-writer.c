#include "support/call-writer.h"

#include <string.h>

enum {
    LINE_NS = 1000,
    CALL_NS = 500,
    STATE_PREEMPTED = 256,
    STATE_DEAD = 16,
    CLONE_THREAD_FLAGS = 0x10f00
};

/* The fields of each, as LTTng names them; "$" marks a string. */
static const char *const calls[][2] = {
    {"openat", "dfd $filename flags"},
    {"close", "fd"},
    {"read", "fd count"},
    {"write", "fd count"},
    {"pread64", "fd count pos"},
    {"pwrite64", "fd count pos"},
    {"lseek", "fd offset whence"},
    {"dup2", "oldfd newfd"},
    {"fcntl", "fd cmd arg"},
    {"flock", "fd cmd"},
    {"ftruncate", "fd length"},
    {"sendfile64", "out_fd in_fd offset count"},
    {"mmap", "len prot flags fd offset"},
    {"chdir", "$filename"},
    {"fchdir", "fd"},
    {"chroot", "$filename"},
    {"access", "$filename"},
    {"newfstatat", "dfd $filename flag"},
    {"unlink", "$pathname"},
    {"rename", "$oldname $newname"},
    {"link", "$oldname $newname"},
    {"mkdir", "$pathname"},
    {"mknodat", "dfd $filename mode"},
    {"execve", "$filename"},
    {"clone", "flags"},
    {"wait4", "upid"},
    {"waitid", "which upid"},
    {"kill", "pid sig"},
    {"futex", "uaddr op val"},
    {"socket", "family type"},
    {"connect", "fd family"},
    {"getpid", ""},
    {"pipe2", ""},
    {"socketpair", ""},
    {"accept", "fd"},
};

struct CallWriter {
    Writer *writer;
    GHashTable *ids;  /* one more than an event type's, by name */
    GHashTable *pids; /* of the threads that lead no process */
    gint64 now, running;
    gboolean has_exited;
};

CallWriter *call_writer_new(const char *folder)
{
    CallWriter *self = g_new(CallWriter, 1);
    *self = (CallWriter){.writer = writer_new(folder, (Machine){.packet_bytes = 1 << 16}, 1),
                         .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .pids = g_hash_table_new(NULL, NULL)};
    return self;
}

void call_writer_finish(CallWriter *self)
{
    writer_finish(self->writer);
    g_hash_table_unref(self->ids);
    g_hash_table_unref(self->pids);
    g_free(self);
}

/* "%" marks a pair of ints. */
static guint declare(CallWriter *self, const char *name, const char *fields)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->ids, name));
    if (known)
        return known - 1;
    EventType type = {.name = g_intern_string(name)};
    g_auto(GStrv) each = g_strsplit(fields, " ", 0);
    for (guint i = 0; each[i]; i++)
        type.fields[i] = (Field){.name = g_intern_string(each[i] + !g_ascii_isalpha(*each[i])),
                                 .type = *each[i] == '$'   ? FIELD_STRING
                                         : *each[i] == '%' ? FIELD_PAIR
                                                           : FIELD_LONG};
    guint id = writer_declare(self->writer, &type);
    g_hash_table_insert(self->ids, g_strdup(name), GUINT_TO_POINTER(id + 1));
    return id;
}

#define ADD(self, delay, name, fields, ...)                                                        \
    writer_add((self)->writer, (self)->now + (delay), 0, declare(self, name, fields),              \
               (Value[]){__VA_ARGS__})

static gint64 integer(const char *word)
{
    return word ? g_ascii_strtoll(word, NULL, 0) : 0;
}

static const char *path(const char *word)
{
    return !word || g_str_equal(word, "-") ? "" : word;
}

static void enter(CallWriter *self, const char *call, char **words)
{
    guint row = 0;
    while (!g_str_equal(calls[row][0], call))
        if (++row == G_N_ELEMENTS(calls))
            g_error("no call is named %s", call);
    Value values[MAX_EVENT_FIELDS];
    guint count = 0;
    for (const char *field = calls[row][1]; *field; field += strspn(field, " "), count++) {
        values[count] = *field == '$' ? (Value){.text = path(words[count])}
                                      : (Value){.number = integer(words[count])};
        field += strcspn(field, " ");
    }
    char name[64];
    g_snprintf(name, sizeof name, "syscall_entry_%s", call);
    writer_add(self->writer, self->now, 0, declare(self, name, calls[row][1]), values);
}

static void leave(CallWriter *self, const char *call, gint64 result, char **words)
{
    char name[64];
    g_snprintf(name, sizeof name, "syscall_exit_%s", call);
    if (g_str_equal(call, "pipe2") || g_str_equal(call, "socketpair"))
        ADD(self, CALL_NS, name, *call == 'p' ? "ret %fildes" : "ret %socket", {result},
            {integer(words[0]) | integer(words[1]) << 32});
    else if (g_str_equal(call, "accept"))
        ADD(self, CALL_NS, name, "ret family", {result}, {integer(words[1])});
    else
        ADD(self, CALL_NS, name, "ret", {result});
}

static void add_fork(CallWriter *self, char **words, gboolean is_thread)
{
    gint64 pid = GPOINTER_TO_INT(g_hash_table_lookup(self->pids, GINT_TO_POINTER(self->running)))
                     ?: self->running;
    gint64 child = integer(words[0]);
    g_hash_table_insert(self->pids, GINT_TO_POINTER(child), GINT_TO_POINTER(is_thread ? pid : 0));
    ADD(self, 0, "syscall_entry_clone", "flags",
        {is_thread ? CLONE_THREAD_FLAGS : integer(words[1])});
    ADD(self, 1, "sched_process_fork", "parent_tid parent_pid child_tid child_pid", {self->running},
        {pid}, {child}, {is_thread ? pid : child});
    leave(self, "clone", words[1] && words[2] ? integer(words[2]) : child, NULL);
}

static void add_line(CallWriter *self, const char *call, char **words, gint64 result)
{
    if (g_str_equal(call, "fork") || g_str_equal(call, "thread")) {
        add_fork(self, words, *call == 't');
    } else if (g_str_equal(call, "exec")) {
        enter(self, "execve", words);
        ADD(self, 1, "sched_process_exec", "$filename tid old_tid", {.text = words[0]},
            {self->running}, {self->running});
        leave(self, "execve", 0, NULL);
    } else if (g_str_equal(call, "exit")) {
        ADD(self, 0, "sched_process_exit", "tid", {self->running});
        self->has_exited = TRUE;
    } else if (g_str_equal(call, "dump")) {
        ADD(self, 0, "lttng_statedump_process_state", "tid pid ppid file_table_address",
            {self->running}, {self->running}, {1}, {self->running});
        ADD(self, 1, "lttng_statedump_file_descriptor", "file_table_address fd $filename flags",
            {self->running}, {integer(words[0])}, {.text = words[1]}, {integer(words[2])});
    } else if (g_str_equal(call, "lose")) {
        writer_lose(self->writer, self->now, self->now + CALL_NS, 0, 1);
        self->running = 0;
    } else {
        enter(self, call, words);
        leave(self, call, result, words);
    }
}

void call_writer_add(CallWriter *self, const char *format, ...)
{
    char line[512], *words[2 * MAX_EVENT_FIELDS] = {0}, *rest = NULL;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char *equals = strstr(line, " = ");
    if (equals)
        *equals = '\0';
    guint count = 0;
    for (char *word = strtok_r(line, " ", &rest); word && count < MAX_EVENT_FIELDS;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    if (count < 2)
        return;
    gint64 tid = integer(words[0]);
    if (tid != self->running)
        ADD(self, 0, "sched_switch", "prev_tid prev_state next_tid", {self->running},
            {self->has_exited ? STATE_DEAD : STATE_PREEMPTED}, {tid});
    self->running = tid;
    self->has_exited = FALSE;
    add_line(self, words[1], words + 2, equals ? integer(equals + strlen(" = ")) : 0);
    self->now += LINE_NS;
}

void write_calls(const char *script)
{
    CallWriter *writer = call_writer_new("trace");
    g_auto(GStrv) lines = g_strsplit_set(script, "\n;", 0);
    for (char **line = lines; *line; line++)
        call_writer_add(writer, "%s", *line);
    call_writer_finish(writer);
}
