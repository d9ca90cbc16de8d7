#include "reader/perf/open.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/text.h"
#include "reader/dialect.h"
#include "reader/perf/events.h"
#include "reader/perf/survey.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct {
    TlSource source;
    TlCatalog *catalog;
    const char *shown;
    TlPerfHeader header;
    TlPerfSurvey survey;
    TlPerfEvents *events;
    TlHeap order;                  /* of the runs, by their next record */
    guint16 lanes[TL_MAX_CPU + 2]; /* by CPU plus 1; the lane plus 1 */
    int lane;                      /* of the last record, or -1 */
    gint64 time;
    guint64 n_unfit;
} Perf;

static void free_perf(TlSource *source)
{
    Perf *perf = (Perf *)source;
    g_clear_pointer(&perf->events, tl_perf_events_free);
    tl_perf_header_clear(&perf->header);
    tl_perf_survey_clear(&perf->survey);
    g_free(perf->order.items);
    g_free(perf);
}

static void add_notice(const Perf *perf, TlBatch *batch, TlNoticeKind kind, gint64 count,
                       const char *message)
{
    tl_batch_add_notice(batch, perf->time, perf->lane,
                        (TlNotice){.end = perf->time,
                                   .count = count,
                                   .message = message,
                                   .channel = perf->source.channel,
                                   .kind = kind});
}

static gboolean add_record(Perf *perf, TlPerfRecord *record, guint64 time, TlBatch *batch,
                           GError **error)
{
    guint16 *lane = &perf->lanes[CLAMP(record->cpu + 1, 0, TL_MAX_CPU + 1)];
    if (G_UNLIKELY(!*lane) &&
        !(*lane = tl_channel_lane(perf->catalog, perf->source.channel, record->cpu, error) + 1))
        return FALSE;
    gboolean first = perf->lane < 0;
    perf->lane = *lane - 1;
    perf->time = (gint64)MIN(time, TL_MAX_TIME);
    if (first)
        add_notice(perf, batch, TL_NOTICE_BEGIN, 0, NULL);
    tl_notices_add_due(perf->survey.notices, batch, perf->time);
    perf->n_unfit += !tl_perf_events_add(perf->events, record, perf->time, perf->lane, batch);
    return TRUE;
}

/* Adds the top run's waiting record, or else reads its next, which may put another run on top. */
static gboolean advance(Perf *perf, TlBatch *batch, GError **error)
{
    TlHeapItem top = perf->order.items[0];
    TlPerfRun *run = TL_AT(perf->survey.runs, TlPerfRun, top.index);
    if (run->is_waiting) {
        run->is_waiting = FALSE;
        return add_record(perf, run->record, top.time, batch, error);
    }
    TlPerfCursor *cursor = &run->cursor;
    guint64 offset = cursor->offset;
    TlPerfRecord *record = run->record = run->record ?: g_new(TlPerfRecord, 1);
    if (!tl_perf_cursor_next(cursor, perf->header.big_endian, record)) {
        tl_perf_run_clear(run);
        tl_heap_pop(&perf->order);
        return cursor->offset == cursor->end ||
               tl_fail(error, TL_ERROR_INPUT, _("the file changed while it was read"));
    }
    if (!tl_perf_record_split(&perf->header, record)) {
        perf->n_unfit++;
        return TRUE;
    }
    perf->source.bytes_done += cursor->offset - offset;
    if (record->has_time && record->time > top.time)
        tl_heap_replace_top(&perf->order, (TlHeapItem){.time = record->time, .index = top.index});
    run->is_waiting = TRUE;
    return TRUE;
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Perf *perf = (Perf *)source;
    for (guint64 stop = source->bytes_done + budget;
         perf->order.length && source->bytes_done < stop;)
        if (!advance(perf, batch, error))
            return FALSE;
    source->ended = perf->order.length == 0;
    if (!source->ended || perf->lane < 0)
        return TRUE;
    TL_FOREACH (TlDueNotice, due, perf->survey.notices)
        due->time = MIN(due->time, perf->time);
    tl_notices_add_due(perf->survey.notices, batch, G_MAXINT64);
    if (perf->n_unfit)
        add_notice(
            perf, batch, TL_NOTICE_DAMAGE, (gint64)perf->n_unfit,
            tl_intern_printf(_("%s: skipped records that do not fit their event."), perf->shown));
    add_notice(perf, batch, TL_NOTICE_END, 0, NULL);
    return TRUE;
}

static void report_survey(TlInput *input, const Perf *perf)
{
    if (perf->header.fault)
        tl_findings_add(input->findings, TL_FINDING_DAMAGE, "%s: %s.", perf->shown,
                        perf->header.fault);
    if (perf->survey.n_unfit)
        tl_findings_add(input->findings, TL_FINDING_DAMAGE,
                        _("%s: skipped %" PRIu64 " damaged records."), perf->shown,
                        perf->survey.n_unfit);
    if (perf->survey.lacks_times)
        tl_findings_add(input->findings, TL_FINDING_CLOCK,
                        _("%s: samples have no times (perf record -T adds them)."), perf->shown);
    if (perf->survey.has_switches_without_cpu)
        tl_findings_add(
            input->findings, TL_FINDING_FORMAT,
            _("%s: switches name no CPU, so they give no states. Record with --sample-cpu."),
            perf->shown);
}

static gboolean start(TlInput *input, const TlFound *file, Perf *perf, int fd, GError **error)
{
    const TlPerfHeader *header = &perf->header;
    if (!tl_perf_header_read(&perf->header, fd, lseek(fd, 0, SEEK_END), error))
        return FALSE;
    guint recording = tl_add_recording(
        input, file, header->is_pipe ? "perf.data pipe" : "perf.data", "direct", header->host);
    perf->source.channel = tl_add_whole_channel(input, recording, "perf");
    if (!tl_perf_survey(input, file, perf->source.channel, &perf->header, &perf->survey, error))
        return FALSE;
    if (!header->attrs->len)
        return tl_fail(error, TL_ERROR_INPUT, _("the recording ends before it names any event"));
    TlHost *host =
        tl_catalog_host(input->catalog, tl_catalog_recording(input->catalog, recording)->host);
    /* A pipe names its host only among its records. */
    if (!*host->name && *header->host)
        host->name = tl_distinct_host_name(input->catalog, file, header->host);
    tl_catalog_recording(input->catalog, recording)->kernel = tl_intern_string(header->release);
    TlDialect dialect = tl_dialect_of_kernel(header->release);
    dialect.architecture = tl_choose_architecture(input, file, header->machine);
    report_survey(input, perf);
    perf->source.bytes_total = perf->survey.bytes;
    perf->order.items = g_new0(TlHeapItem, perf->survey.runs->len + 1);
    for (guint i = 0; i < perf->survey.runs->len; i++)
        tl_heap_push(
            &perf->order,
            (TlHeapItem){.time = TL_AT(perf->survey.runs, TlPerfRun, i)->time, .index = i});
    return (perf->events =
                tl_perf_events_new(input->catalog, header, &perf->survey, dialect, error)) != NULL;
}

gboolean tl_perf_open(TlInput *input, const TlFound *file, GError **error)
{
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
    Perf *perf = g_new(Perf, 1);
    *perf = (Perf){.source = {.fill = fill, .free = free_perf},
                   .catalog = input->catalog,
                   .shown = tl_intern(file->shown, -1),
                   .lane = -1};
    tl_perf_survey_init(&perf->survey, fd);
    g_ptr_array_add(input->sources, perf);
    if (start(input, file, perf, fd, error))
        return TRUE;
    g_prefix_error(error, "%s: ", file->shown);
    return FALSE;
}
