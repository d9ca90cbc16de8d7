#include "io/files.h"

#include "base/text.h"
#include "io/replay.h"

#include <glib/gi18n.h>

/* A span's flags are its TlAccessKind and these. Its detail and extra are its bytes. */
enum { KIND_MASK = 7, FAILED = 8, IS_MAPPING = 16 };

typedef struct {
    TlKernel *kernel;
    TlSpanWriter *writer;
    GArray *labels;
    GPtrArray *names;
    /* One more than an index, for each kind. Names are the same pointer if they are equal. */
    GHashTable *by_name[TL_FILE_KINDS], *by_fd[TL_FILE_KINDS];
} Builder;

static guint32 label_of(Builder *builder, TlFileKind kind, const char *name, gint64 fd)
{
    fd = name || fd < 0 || fd > G_MAXINT32 ? -1 : fd;
    GHashTable *known = name ? builder->by_name[kind] : builder->by_fd[kind];
    gpointer key = name ? (gpointer)name : GINT_TO_POINTER(fd);
    guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));
    if (found)
        return found - 1;
    TL_APPEND(builder->labels, TlFileLabel, .kind = kind, .fd = (gint32)fd);
    g_ptr_array_add(builder->names, (gpointer)name);
    g_hash_table_insert(known, key, GUINT_TO_POINTER(builder->labels->len));
    return builder->labels->len - 1;
}

static guint32 label_of_call(Builder *builder, const TlFileCall *call, guint which)
{
    const TlOpenFile *file = call->files[which];
    if (file)
        return label_of(builder, file->kind, tl_kernel_file_name(builder->kernel, file),
                        call->op == TL_OP_OPEN ? call->result : call->args[TL_ARG_FD + which]);
    TlName *name = call->names[0];
    return label_of(builder,
                    name && name->area == TL_AREA_DEVICES ? TL_FILE_OTHER : TL_FILE_REGULAR,
                    name ? tl_tree_path(builder->kernel->tree, name) : NULL, -1);
}

static TlAccessKind kind_of(const TlFileCall *call, guint which)
{
    switch (call->op) {
    case TL_OP_OPEN:
        return TL_ACCESS_OPEN;
    case TL_OP_READ:
    case TL_OP_READ_MESSAGES:
        return TL_ACCESS_READ;
    case TL_OP_WRITE:
    case TL_OP_WRITE_MESSAGES:
        return TL_ACCESS_WRITE;
    case TL_OP_COPY:
        return which ? TL_ACCESS_WRITE : TL_ACCESS_READ;
    case TL_OP_MAP:
        return tl_call_maps_for_writing(call) ? TL_ACCESS_WRITE : TL_ACCESS_READ;
    case TL_OP_SYNC:
        return TL_ACCESS_SYNC;
    default:
        return TL_ACCESS_OTHER;
    }
}

static guint64 bytes_of(const TlFileCall *call)
{
    if (!tl_call_succeeded(call))
        return 0;
    if (call->op == TL_OP_MAP)
        return (guint64)MAX(call->args[TL_ARG_COUNT], 0);
    gboolean counts_bytes =
        call->op == TL_OP_READ || call->op == TL_OP_WRITE || call->op == TL_OP_COPY;
    return counts_bytes ? (guint64)MAX(call->result, 0) : 0;
}

static void store_call(gpointer data, const TlFileCall *call)
{
    Builder *builder = data;
    for (guint which = 0; which < 2; which++) {
        if (!call->files[which] && (which || call->op != TL_OP_OPEN))
            continue;
        guint64 bytes = bytes_of(call);
        TlSpan span = {.when = call->when,
                       .subject = label_of_call(builder, call, which),
                       .detail = bytes & G_MAXINT32,
                       .extra = (guint16)(bytes >> 31),
                       .flags = kind_of(call, which) |
                                (tl_result_is_error(call->result) ? FAILED : 0) |
                                (call->op == TL_OP_MAP ? IS_MAPPING : 0)};
        tl_span_writer_add(builder->writer, (TlSeriesTrack){.owner = call->thread, .level = which},
                           &span);
    }
}

static gboolean build_files(const TlAnalysisBuild *build, GError **error)
{
    static const TlReplayObserver observer = {.returned = store_call};
    g_autoptr(GArray) labels = TL_ARRAY_NEW(TlFileLabel);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Builder builder = {.writer = tl_results_add_spans(build->results, "accesses"),
                       .labels = labels,
                       .names = names};
    for (guint kind = 0; kind < TL_FILE_KINDS; kind++) {
        builder.by_name[kind] = g_hash_table_new(NULL, NULL);
        builder.by_fd[kind] = g_hash_table_new(NULL, NULL);
    }
    g_autoptr(TlReplay) replay = tl_replay_new(build->trace, &observer, &builder);
    builder.kernel = tl_replay_kernel(replay);
    tl_replay_run(replay, build->cancellable);
    tl_results_add_table(build->results, "labels", labels);
    tl_results_add_texts(build->results, "names", names);
    for (guint kind = 0; kind < TL_FILE_KINDS; kind++) {
        g_hash_table_unref(builder.by_name[kind]);
        g_hash_table_unref(builder.by_fd[kind]);
    }
    return TRUE;
}

static gboolean open_files(TlAnalysis *analysis, const TlTrace *trace)
{
    TlFiles *files = (TlFiles *)analysis;
    files->labels = tl_results_table(analysis->results, "labels", sizeof(TlFileLabel));
    files->names = tl_results_texts(analysis->results, "names");
    files->accesses = tl_results_spans_within(
        analysis->results, "accesses",
        (TlSpanLimits){.subject = files->labels->len, .thread = 1, .detail = G_MAXUINT32});
    TL_FOREACH (TlFileLabel, label, files->labels)
        if (label->kind >= TL_FILE_KINDS)
            return FALSE;
    return files->names->len == files->labels->len;
}

static const TlAnalysisClass files_class = {
    .name = "files",
    .title = N_("Following descriptors"),
    .size = sizeof(TlFiles),
    .build = build_files,
    .open = open_files,
};

TlFiles *tl_files_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    return tl_analysis_get(&files_class, trace, NULL, cancellable, error);
}

TlFiles *tl_files_get_if_quick(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    if (!(trace->complete || trace->is_live) ||
        !(trace->roles & TL_ROLE_BIT(TL_ROLE_SYSCALL_ENTRY)))
        return NULL;
    return trace->n_events <= TL_EVENTS_WITH_UNASKED_FILES ? tl_files_get(trace, cancellable, error)
                                                           : tl_analysis_peek(&files_class, trace);
}

static TlAccess decode(const TlSpan *span, guint level)
{
    return (TlAccess){.when = span->when,
                      .file = span->subject,
                      .kind = span->flags & KIND_MASK,
                      .bytes = (guint64)span->extra << 31 | span->detail,
                      .failed = (span->flags & FAILED) != 0,
                      .is_mapping = (span->flags & IS_MAPPING) != 0,
                      .is_second = level > 0};
}

typedef struct {
    gint64 from;
    guint level;
    void (*visit)(const TlAccess *access, gpointer data);
    gpointer data;
} Visit;

static gboolean visit_span(const TlSpan *span, gpointer data)
{
    const Visit *visit = data;
    TlAccess access = decode(span, visit->level);
    if (span->when.begin >= visit->from)
        visit->visit(&access, visit->data);
    return TRUE;
}

void tl_files_visit(const TlFiles *files, guint32 thread, TlRange range,
                    void (*visit)(const TlAccess *access, gpointer data), gpointer data)
{
    for (guint level = 0; level < 2; level++)
        tl_spans_visit(files->accesses, (TlSeriesTrack){.owner = thread, .level = level}, range,
                       visit_span,
                       &(Visit){.from = range.begin, .level = level, .visit = visit, .data = data});
}

gboolean tl_files_find(const TlFiles *files, guint32 thread, gint64 time, guint which,
                       TlAccess *access)
{
    TlSpan span;
    if (!tl_spans_step(files->accesses, (TlSeriesTrack){.owner = thread, .level = which}, time + 1,
                       -1, &span) ||
        (time >= span.when.end && time != span.when.begin))
        return FALSE;
    *access = decode(&span, which);
    return TRUE;
}

const char *tl_file_title(const TlFiles *files, guint32 file)
{
    const TlFileLabel *label = TL_AT(files->labels, TlFileLabel, file);
    if (files->names->pdata[file])
        return files->names->pdata[file];
    return label->fd >= 0 ? tl_intern_printf("fd %d", label->fd) : tl_intern_string("[unknown]");
}

const char *tl_file_kind_name(TlFileKind kind)
{
    static const char *const names[] = {"unknown", "file", "pipe", "socket", "other"};
    return names[kind];
}
