#include "io/disks.h"

#include <glib/gi18n.h>

/* What a span holds beside its time. */
typedef struct __attribute__((packed)) {
    guint64 sector : 48;
    guint32 n_sectors : 24, thread : 23;
    guint32 queue : 27;  /* 0 if it is unknown; else its nanoseconds plus 1, */
    guint32 is_long : 1; /* or with this an index into the long ones */
    guint32 kind : 3, unfinished : 1, failed : 1;
} Packed;

enum { QUEUE_LIMIT = 1 << 27 };
G_STATIC_ASSERT(sizeof(Packed) == sizeof(TlSpan) - offsetof(TlSpan, subject));
G_STATIC_ASSERT(TL_MAX_THREADS < 1 << 23);

typedef struct {
    TlSpanWriter *writer;
    GArray *long_queues;
} Builder;

static void store_request(const TlRequest *request, gpointer data)
{
    const Builder *builder = data;
    Packed packed = {.sector = request->sector,
                     .n_sectors = request->bytes / TL_SECTOR_BYTES,
                     .thread = request->thread,
                     .kind = request->kind,
                     .unfinished = request->unfinished,
                     .failed = request->failed};
    if (request->queue_ns >= QUEUE_LIMIT - 1) {
        packed.is_long = TRUE;
        packed.queue = builder->long_queues->len;
        g_array_append_vals(builder->long_queues, &request->queue_ns, 1);
    } else if (request->queue_ns >= 0) {
        packed.queue = request->queue_ns + 1;
    }
    TlSpan span = {.when = request->in_device};
    memcpy((char *)&span + offsetof(TlSpan, subject), &packed, sizeof packed);
    tl_span_writer_add_overlapping(builder->writer, request->disk, &span);
}

static gboolean build_disks(const TlAnalysisBuild *build, GError **error)
{
    g_autoptr(GArray) disks = TL_ARRAY_NEW(TlDisk);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) long_queues = TL_ARRAY_NEW(gint64);
    Builder builder = {.writer = tl_results_add_spans(build->results, "requests"),
                       .long_queues = long_queues};
    tl_requests_find(build->trace, disks, names,
                     &(TlRequestObserver){.found = store_request, .data = &builder},
                     build->cancellable);
    tl_results_add_table(build->results, "disks", disks);
    tl_results_add_texts(build->results, "names", names);
    tl_results_add_table(build->results, "long-queues", long_queues);
    return TRUE;
}

static gboolean open_disks(TlAnalysis *analysis, const TlTrace *trace)
{
    TlDisks *disks = (TlDisks *)analysis;
    disks->requests = tl_results_spans(analysis->results, "requests");
    disks->disks = tl_results_table(analysis->results, "disks", sizeof(TlDisk));
    disks->names = tl_results_texts(analysis->results, "names");
    disks->long_queues = tl_results_table(analysis->results, "long-queues", sizeof(gint64));
    disks->n_threads = trace->threads->len;
    TL_FOREACH (TlDisk, disk, disks->disks)
        if (disk->host >= trace->catalog->hosts->len)
            return FALSE;
    return disks->names->len == disks->disks->len && !g_ptr_array_find(disks->names, NULL, NULL);
}

gboolean tl_trace_has_requests(const TlTrace *trace)
{
    for (guint id = 0; id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) &&
            tl_block_fields_of(tl_trace_class(trace, id)).step == TL_BLOCK_ISSUE)
            return TRUE;
    return FALSE;
}

TlDisks *tl_disks_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "disks",
        .title = N_("Pairing the disks’ requests"),
        .size = sizeof(TlDisks),
        .build = build_disks,
        .open = open_disks,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}

typedef struct {
    const TlDisks *disks;
    guint32 disk;
    TlRequestVisitor visit;
    gpointer data;
} Visit;

static gboolean visit_span(const TlSpan *span, gpointer data)
{
    const Visit *visit = data;
    const GArray *long_queues = visit->disks->long_queues;
    Packed packed;
    memcpy(&packed, (const char *)span + offsetof(TlSpan, subject), sizeof packed);
    TlRequest request = {
        .disk = visit->disk,
        .thread = packed.thread < visit->disks->n_threads ? packed.thread : TL_NOBODY,
        .kind = packed.kind < TL_REQUEST_KINDS ? packed.kind : TL_REQUEST_OTHER,
        .sector = packed.sector,
        .bytes = (guint64)packed.n_sectors * TL_SECTOR_BYTES,
        .queue_ns = packed.queue && !packed.is_long ? packed.queue - 1 : TL_UNKNOWN,
        .in_device = span->when,
        .unfinished = packed.unfinished,
        .failed = packed.failed};
    if (packed.is_long && packed.queue < long_queues->len)
        request.queue_ns = *TL_AT(long_queues, gint64, packed.queue);
    return visit->visit(&request, visit->data);
}

gboolean tl_disks_visit(const TlDisks *disks, guint32 disk, TlRange range, TlRequestVisitor visit,
                        gpointer data)
{
    return tl_spans_visit_in_order(
        disks->requests, disk, range, visit_span,
        &(Visit){.disks = disks, .disk = disk, .visit = visit, .data = data});
}

const char *tl_request_kind_name(TlRequestKind kind)
{
    static const char *const names[] = {"other", "read", "write", "flush", "discard"};
    return names[kind];
}
