#include "query/counted.h"

#include "query/syntax.h"
#include "reader/dialect.h"

/* Above those of every architecture but Arm's few private calls. */
enum { MOST_SYSCALL_NUMBER = 1024 };

/* Another life with the same id lies before or after this one. */
static void keep_to_life(GString *filter, const TlTrace *trace, const TlProcess *process)
{
    gboolean has_earlier = FALSE;
    gint64 next_birth = G_MAXINT64;
    TL_FOREACH (TlProcess, other, trace->processes) {
        if (other->pid != process->pid || other->host != process->host || !other->n_threads)
            continue;
        has_earlier |= other->birth < process->birth;
        if (other->birth > process->birth)
            next_birth = MIN(next_birth, other->birth);
    }
    if (has_earlier)
        g_string_append_printf(filter, " and time >= %ss",
                               tl_seconds_text(process->birth - trace->start).text);
    if (next_birth != G_MAXINT64)
        g_string_append_printf(filter, " and time < %ss",
                               tl_seconds_text(next_birth - trace->start).text);
}

static char *keep_to_process(GString *filter, const TlTrace *trace, guint32 index)
{
    const TlProcess *process = tl_trace_process(trace, index);
    if (index != TL_NOBODY && process->pid < 0) {
        g_string_append_printf(filter, " and tid == %d",
                               tl_trace_thread(trace, process->leader)->tid);
    } else if (index != TL_NOBODY) {
        g_string_append_printf(filter, " and pid == %d", process->pid);
        keep_to_life(filter, trace, process);
    }
    return g_string_free(filter, FALSE);
}

static GString *name_event(const char *name)
{
    g_autofree char *quoted = tl_syntax_quote(name);
    return g_string_append(g_string_new("event == "), quoted);
}

char *tl_filter_for_event_type(const TlTrace *trace, const char *name, guint32 process)
{
    return keep_to_process(name_event(name), trace, process);
}

static char *name_entry(const TlClass *class)
{
    GString *term = name_event(class->name);
    for (int number = 0; tl_class_has(class, TL_SLOT_NUMBER) && number < MOST_SYSCALL_NUMBER;
         number++)
        if (tl_syscall_name(class->dialect.architecture, number) == class->detail) {
            g_string_append_printf(term, " and %s == %d",
                                   class->fields[class->slots[TL_SLOT_NUMBER]].name, number);
            break;
        }
    return g_string_free(term, FALSE);
}

char *tl_filter_for_syscall(const TlTrace *trace, const char *name, guint32 process)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (class->role != TL_ROLE_SYSCALL_ENTRY || g_strcmp0(class->detail, name) != 0)
            continue;
        g_autofree char *term = name_entry(class);
        if (!g_ptr_array_find_with_equal_func(terms, term, g_str_equal, NULL))
            g_ptr_array_add(terms, g_steal_pointer(&term));
    }
    if (!terms->len)
        return tl_filter_for_event_type(trace, name, process);
    g_autofree char *any = g_strjoinv(" or ", (char **)terms->pdata);
    GString *filter = g_string_new(NULL);
    g_string_printf(filter, terms->len > 1 ? "(%s)" : "%s", any);
    return keep_to_process(filter, trace, process);
}
