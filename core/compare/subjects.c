#include "compare/subjects.h"

#include "base/error.h"
#include "base/text.h"
#include "compare/names.h"

#include <glib/gi18n.h>

static const char *text_of(const TlTable *table, guint row, const char *column)
{
    return tl_intern_string(tl_table_cell(table, row, column).text);
}

static TlSubjectName name_process(const TlTrace *trace, const TlTable *table, guint row)
{
    return (TlSubjectName){.name = NULL};
}

static TlSubjectName name_evenly(const TlTrace *trace, const TlTable *table, guint row)
{
    const char *name = text_of(table, row, "name") ?: tl_intern_string("?");
    return (TlSubjectName){.name = tl_even_name(name), .own_name = name, .matched_by = "name"};
}

static TlSubjectName name_syscall(const TlTrace *trace, const TlTable *table, guint row)
{
    return (TlSubjectName){.name = text_of(table, row, "syscall"), .matched_by = "name"};
}

static TlSubjectName name_function(const TlTrace *trace, const TlTable *table, guint row)
{
    return (TlSubjectName){.name = text_of(table, row, "function"),
                           .qualifier = text_of(table, row, "object"),
                           .matched_by = "name and object"};
}

static TlSubjectName name_lock(const TlTrace *trace, const TlTable *table, guint row)
{
    const char *symbol = text_of(table, row, "symbol");
    if (symbol)
        return (TlSubjectName){.name = symbol, .matched_by = "variable"};
    guint32 waiter = tl_table_row(table, row)->thread;
    const char *kind = text_of(table, row, "kind");
    return (TlSubjectName){
        .name = waiter ? tl_intern_printf("%s of %s", kind,
                                          tl_even_name(tl_trace_thread(trace, waiter)->name))
                       : kind,
        .matched_by = "who waits"};
}

static TlSubjectName name_file(const TlTrace *trace, const TlTable *table, guint row)
{
    const char *path = text_of(table, row, "path");
    gint64 fd = tl_table_cell(table, row, "fd").number;
    if (!path)
        return (TlSubjectName){.name = fd == TL_UNKNOWN ? tl_intern_string("?")
                                                        : tl_intern_printf("fd %d", (int)fd),
                               .matched_by = "descriptor"};
    const char *kind = text_of(table, row, "kind");
    gboolean is_channel = g_str_equal(kind, "pipe") || g_str_equal(kind, "socket");
    return (TlSubjectName){
        .name = is_channel ? tl_even_channel(path)
                           : tl_even_path(path, trace, tl_table_row(table, row)->process),
        .own_name = path,
        .matched_by = "path"};
}

#define SUM(name)                                                                                  \
    {                                                                                              \
        .column = (name), .kind = TL_METRIC_SUM                                                    \
    }
#define MOST(name)                                                                                 \
    {                                                                                              \
        .column = (name), .kind = TL_METRIC_MOST                                                   \
    }
#define WAITING(name)                                                                              \
    {                                                                                              \
        .column = (name), .kind = TL_METRIC_WAITING                                                \
    }
#define STATES                                                                                     \
    SUM("cpu_ns"), SUM("runnable_ns"), {.column = "blocked_ns", .kind = TL_METRIC_ASLEEP},         \
    {                                                                                              \
        .column = "unknown_ns", .kind = TL_METRIC_DOUBT                                            \
    }

const TlSubjectKind tl_subject_kinds[] = {
    {.report = "processes",
     .title = N_("Processes"),
     .is_by_process = TRUE,
     .name = name_process,
     .metrics = {STATES, SUM("syscalls"), SUM("events"), SUM("threads")}},
    {.report = "threads",
     .title = N_("Threads"),
     .is_by_process = TRUE,
     .is_by_thread = TRUE,
     .name = name_evenly,
     .metrics = {STATES, SUM("user_ns"), SUM("syscall_ns"), SUM("irq_ns"), SUM("slices"),
                 SUM("preemptions"), SUM("migrations")}},
    {.report = "syscalls",
     .title = N_("System Calls"),
     .is_by_process = TRUE,
     .name = name_syscall,
     .metrics = {SUM("count"), SUM("errors"), WAITING("total_ns")}},
    {.report = "functions",
     .title = N_("Functions"),
     .name = name_function,
     .metrics = {SUM("self_ns"), SUM("inclusive_ns"), SUM("calls"), SUM("self_samples"),
                 SUM("inclusive_samples"), SUM("on_cpu_ns"), SUM("waiting_ns"), MOST("max_ns")}},
    {.report = "spans",
     .title = N_("Spans"),
     .name = name_evenly,
     .metrics = {SUM("total_ns"), SUM("self_ns"), SUM("count"), MOST("median_ns"), MOST("p99_ns"),
                 MOST("max_ns"), SUM("on_cpu_ns"), SUM("runnable_ns"), SUM("blocked_ns")}},
    {.report = "locks",
     .title = N_("Locks"),
     .is_by_process = TRUE,
     .name = name_lock,
     .metrics = {WAITING("wait_ns"), SUM("waits"), SUM("hold_ns"), MOST("p99_wait_ns"),
                 MOST("max_wait_ns")}},
    {.report = "files",
     .title = N_("Files"),
     .is_by_process = TRUE,
     .name = name_file,
     .metrics = {SUM("read_bytes"), SUM("written_bytes"), WAITING("io_ns"), SUM("opens"),
                 SUM("reads"), SUM("writes"), SUM("syncs"), SUM("errors")}},
    {.report = NULL},
};

const TlSubjectKind *tl_subject_kind_named(const char *report, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const TlSubjectKind *kind = tl_subject_kinds; kind->report; kind++) {
        if (g_str_equal(kind->report, report))
            return kind;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", kind->report);
    }
    tl_fail(error, TL_ERROR_USAGE, _("--report: “%s” is none of %s"), report, names->str);
    return NULL;
}
