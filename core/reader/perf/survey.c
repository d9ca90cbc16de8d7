#include "reader/perf/survey.h"

#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "reader/perf/omissions.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <inttypes.h>
#include <unistd.h>
#include <zstd.h>

enum { TRACING_DATA = 66, AUX_DATA = 71, COMPRESSED = 81, COMPRESSED_WITH_SIZE = 83 };
enum { UNPACK_BYTES = 256 << 10, MAX_RUNS = 16 << 20 };

/* A sample that sums a thread's time off the CPU, and has no time of its own. */
typedef struct {
    TlPerfCursor cursor;
    gint64 tid;
} Sum;

typedef struct {
    TlInput *input;
    guint channel;
    TlPerfHeader *header;
    TlPerfSurvey *survey;
    TlPerfOmissions *omissions;
    GArray *sums;
    ZSTD_DStream *unpacker;
    TlPerfCursor unpacked; /* its descriptor is -1 until there is something to unpack */
    guint64 time, first_time, lost_samples;
    guint64 cpu_times[TL_MAX_CPU + 2]; /* of the last record; the first is for an unknown CPU */
    guint8 block[UNPACK_BYTES];
} Surveyor;

static gboolean add_notice(Surveyor *surveyor, gint64 cpu, guint64 begin, TlNotice notice,
                           GError **error)
{
    int lane = tl_channel_lane(surveyor->input->catalog, surveyor->channel, cpu, error);
    notice.channel = surveyor->channel;
    if (lane >= 0)
        TL_APPEND(surveyor->survey->notices, TlDueNotice, .time = (gint64)MIN(begin, TL_MAX_TIME),
                  .lane = lane, .notice = notice);
    return lane >= 0;
}

static gboolean extend_runs(Surveyor *surveyor, const TlPerfCursor *cursor, guint64 offset,
                            guint64 time, GError **error)
{
    GArray *runs = surveyor->survey->runs;
    TlPerfRun *last = runs->len ? TL_AT(runs, TlPerfRun, runs->len - 1) : NULL;
    if (last && last->cursor.fd == cursor->fd && last->cursor.end == offset &&
        time >= surveyor->time)
        last->cursor.end = cursor->offset;
    else
        TL_APPEND(runs, TlPerfRun,
                  .cursor = {.fd = cursor->fd, .offset = offset, .end = cursor->offset},
                  .time = time);
    surveyor->time = time;
    surveyor->survey->bytes += cursor->offset - offset;
    return runs->len < MAX_RUNS ||
           tl_fail(error, TL_ERROR_INPUT, _("time steps back more than %d times"), MAX_RUNS);
}

static gboolean see_kernel_record(Surveyor *surveyor, const TlPerfCursor *cursor, guint64 offset,
                                  TlPerfRecord *record, GError **error)
{
    TlPerfSurvey *survey = surveyor->survey;
    if (!tl_perf_record_split(surveyor->header, record) || record->cpu > TL_MAX_CPU) {
        survey->n_unfit++;
        return TRUE;
    }
    tl_perf_omissions_see(surveyor->omissions, record);
    tl_perf_chains_see(survey->chains, record, cursor->fd, offset);
    tl_perf_namespace_see(survey->namespace, record);
    tl_perf_off_cpu_see(survey->off_cpu, record);
    if (record->is_sum) {
        TL_APPEND(surveyor->sums, Sum,
                  .cursor = {.fd = cursor->fd, .offset = offset, .end = cursor->offset},
                  .tid = record->tid);
        return TRUE;
    }
    guint64 time = record->has_time ? record->time : surveyor->time,
            *last = &surveyor->cpu_times[MAX(record->cpu + 1, 0)];
    survey->lacks_times |= record->type == PERF_RECORD_SAMPLE && !record->has_time;
    survey->has_switches_without_cpu |= record->type == PERF_RECORD_SWITCH && record->cpu < 0;
    surveyor->first_time = time ? MIN(surveyor->first_time, time) : surveyor->first_time;
    if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES) {
        enum { DROPPED_BY_FILTER = 1 << 15 };
        tl_bytes_take(&record->body, record->type == PERF_RECORD_LOST ? 8 : 0);
        guint64 count = tl_bytes_integer(&record->body, 8) & G_MAXUINT32;
        if (record->type == PERF_RECORD_LOST_SAMPLES)
            surveyor->lost_samples += record->misc & DROPPED_BY_FILTER ? 0 : count;
        else if (!add_notice(surveyor, record->cpu, MIN(*last ? *last : surveyor->first_time, time),
                             (TlNotice){.end = (gint64)MIN(time, TL_MAX_TIME),
                                        .count = (gint64)count,
                                        .kind = TL_NOTICE_LOST_EVENTS},
                             error))
            return FALSE;
    }
    /* The trackers must know from the start which CPUs are recorded. */
    if (!*last && time &&
        tl_channel_lane(surveyor->input->catalog, surveyor->channel, record->cpu, error) < 0)
        return FALSE;
    *last = time ? time : *last;
    return extend_runs(surveyor, cursor, offset, time, error);
}

static gboolean open_scratch(Surveyor *surveyor, GError **error)
{
    char *folder = tl_scratch_new(error);
    if (!folder)
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "unpacked", NULL);
    surveyor->unpacked.fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    gboolean ok = surveyor->unpacked.fd >= 0 || tl_fail_errno(error, TL_ERROR_OUTPUT, path);
    if (ok)
        g_array_append_val(surveyor->survey->descriptors, surveyor->unpacked.fd);
    tl_scratch_free(folder);
    return ok;
}

static gboolean walk(Surveyor *surveyor, TlPerfCursor *cursor, GError **error);

/* All compressed records form one stream, and an inner record may straddle two of them. */
static gboolean unpack(Surveyor *surveyor, TlBytes packed, gboolean *damaged, GError **error)
{
    TlPerfCursor *unpacked = &surveyor->unpacked;
    if (unpacked->fd < 0 && !open_scratch(surveyor, error))
        return FALSE;
    ZSTD_inBuffer in = {.src = packed.at, .size = packed.left, .pos = 0};
    for (ZSTD_outBuffer out = {.dst = surveyor->block, .size = UNPACK_BYTES, .pos = UNPACK_BYTES};
         !*damaged && (in.pos < in.size || out.pos == out.size);) {
        out.pos = 0;
        *damaged = ZSTD_isError(ZSTD_decompressStream(surveyor->unpacker, &out, &in)) != 0;
        if (!tl_write_at(unpacked->fd, out.dst, out.pos, unpacked->end))
            return tl_fail_errno(error, TL_ERROR_OUTPUT, tl_scratch_root());
        if ((unpacked->end += out.pos) > TL_MAX_UNPACKED_BYTES)
            return tl_fail(error, TL_ERROR_INPUT, _("it unpacks to more than %d GiB"),
                           (int)(TL_MAX_UNPACKED_BYTES >> 30));
        if (!walk(surveyor, unpacked, error))
            return FALSE;
        *damaged |= unpacked->end - unpacked->offset > G_MAXUINT16;
    }
    return TRUE;
}

/* Stops early, without an error, at what is not a record. */
static gboolean walk(Surveyor *surveyor, TlPerfCursor *cursor, GError **error)
{
    TlPerfRecord record;
    gboolean ok = TRUE, damaged = FALSE;
    for (guint64 offset = cursor->offset;
         ok && tl_perf_cursor_next(cursor, surveyor->header->big_endian, &record);
         offset = cursor->offset) {
        if (tl_perf_omissions_skip(surveyor->omissions, &record))
            continue;
        if (record.type < TL_PERF_FIRST_OWN_RECORD) {
            ok = see_kernel_record(surveyor, cursor, offset, &record, error);
        } else if (cursor == &surveyor->unpacked) {
            continue;
        } else if (record.type == COMPRESSED || record.type == COMPRESSED_WITH_SIZE) {
            TlBytes *body = &record.body;
            ok = unpack(surveyor,
                        record.type == COMPRESSED ? *body
                                                  : tl_bytes_take(body, tl_bytes_integer(body, 8)),
                        &damaged, error);
        } else if (record.type == TRACING_DATA || record.type == AUX_DATA) {
            guint64 size = tl_bytes_integer(&record.body, record.type == AUX_DATA ? 8 : 4);
            if (record.type == TRACING_DATA && !surveyor->header->fault)
                tl_perf_header_add_tracing_data(surveyor->header, cursor->fd, cursor->offset, size);
            tl_perf_cursor_skip(cursor, size);
        } else {
            tl_perf_header_add_record(surveyor->header, record.type, record.misc, record.body);
        }
        ok = ok && !g_cancellable_set_error_if_cancelled(surveyor->input->cancellable, error);
        if (damaged) {
            cursor->offset = offset;
            break;
        }
    }
    return ok;
}

static gboolean survey_file(Surveyor *surveyor, int fd, guint64 begin, guint64 end,
                            const char *shown, GError **error)
{
    g_auto(TlPerfCursor) cursor = {.fd = fd, .offset = begin, .end = end};
    ZSTD_initDStream(surveyor->unpacker);
    if (!walk(surveyor, &cursor, error))
        return FALSE;
    gboolean whole = cursor.offset == end && surveyor->unpacked.offset == surveyor->unpacked.end;
    tl_perf_cursor_skip(&surveyor->unpacked, G_MAXUINT64);
    if (!whole)
        tl_findings_add(
            surveyor->input->findings, TL_FINDING_DAMAGE,
            _("%s: at byte %" PRIu64 ", the events are cut short or damaged; skipped the rest."),
            shown, cursor.offset);
    return TRUE;
}

/* perf flushes each CPU's buffer in turn, so past the earliest CPU's last record, some are gone. */
static gboolean hide_ragged_end(Surveyor *surveyor, GError **error)
{
    for (gint64 cpu = 0; cpu <= TL_MAX_CPU; cpu++)
        if (surveyor->cpu_times[cpu + 1] &&
            !add_notice(surveyor, cpu, surveyor->cpu_times[cpu + 1],
                        (TlNotice){.end = TL_MAX_TIME, .count = 0, .kind = TL_NOTICE_LOST_EVENTS},
                        error))
            return FALSE;
    return TRUE;
}

static gboolean survey_files(Surveyor *surveyor, const TlFound *file, GError **error)
{
    const TlPerfHeader *header = surveyor->header;
    GArray *descriptors = surveyor->survey->descriptors;
    guint findings = surveyor->input->findings->len;
    if (!survey_file(surveyor, *TL_AT(descriptors, int, 0), header->data_begin, header->data_end,
                     file->shown, error))
        return FALSE;
    for (guint i = 1; i < file->files->len; i++) {
        const char *path = file->files->pdata[i];
        int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return tl_fail_errno(error, TL_ERROR_INPUT, path);
        g_array_append_val(descriptors, fd);
        if (!survey_file(surveyor, fd, 0, lseek(fd, 0, SEEK_END), path, error))
            return FALSE;
    }
    /* Newer perfs repeat at the end, for each event, the losses that they told of before. */
    if (surveyor->lost_samples && !surveyor->survey->notices->len &&
        !add_notice(surveyor, surveyor->cpu_times[0] ? -1 : 0, TL_MAX_TIME,
                    (TlNotice){.end = 0,
                               .count = (gint64)surveyor->lost_samples,
                               .kind = TL_NOTICE_LOST_EVENTS},
                    error))
        return FALSE;
    return findings == surveyor->input->findings->len || hide_ragged_end(surveyor, error);
}

static void place_sums(Surveyor *surveyor, const char *shown)
{
    TlPerfSurvey *survey = surveyor->survey;
    TL_FOREACH (Sum, sum, surveyor->sums) {
        TL_APPEND(survey->runs, TlPerfRun, .cursor = sum->cursor,
                  .time = tl_perf_off_cpu_time_of_sums(survey->off_cpu, sum->tid));
        survey->bytes += sum->cursor.end - sum->cursor.offset;
    }
    if (surveyor->sums->len)
        tl_findings_add(surveyor->input->findings, TL_FINDING_FORMAT,
                        _("%s: off-CPU samples that sum a thread’s waits have no time. They lie at "
                          "the end of their thread, or of the recording."),
                        shown);
}

static void conclude(Surveyor *surveyor, const char *shown)
{
    TlPerfSurvey *survey = surveyor->survey;
    GArray *findings = surveyor->input->findings;
    tl_notices_sort(survey->notices);
    tl_perf_omissions_report(surveyor->omissions, shown, findings);
    place_sums(surveyor, shown);
    guint n_incomplete = tl_perf_chains_finish(survey->chains);
    if (n_incomplete)
        tl_findings_add(
            findings, TL_FINDING_FORMAT,
            _("%s: the deferred user part of some call chains (%u) was never recorded."), shown,
            n_incomplete);
    if (tl_perf_namespace_finish(survey->namespace))
        tl_findings_add(
            findings, TL_FINDING_FORMAT,
            _("%s: perf ran in a PID namespace, and threads show with the host’s ids. One "
              "that hit no tracepoint keeps the namespace’s id, plus %d if that is taken."),
            shown, TL_PERF_UNMATCHED_IDS);
    else
        g_clear_pointer(&survey->namespace, tl_perf_namespace_free);
}

void tl_perf_run_clear(TlPerfRun *run)
{
    tl_perf_cursor_clear(&run->cursor);
    g_clear_pointer(&run->record, g_free);
}

void tl_perf_survey_init(TlPerfSurvey *survey, int fd)
{
    *survey = (TlPerfSurvey){.runs = TL_ARRAY_NEW(TlPerfRun),
                             .notices = TL_ARRAY_NEW(TlDueNotice),
                             .descriptors = TL_ARRAY_NEW(int),
                             .chains = tl_perf_chains_new(),
                             .off_cpu = tl_perf_off_cpu_new(),
                             .namespace = tl_perf_namespace_new()};
    g_array_append_val(survey->descriptors, fd);
}

void tl_perf_survey_clear(TlPerfSurvey *survey)
{
    TL_FOREACH (TlPerfRun, run, survey->runs)
        tl_perf_run_clear(run);
    TL_FOREACH (int, fd, survey->descriptors)
        close(*fd);
    g_array_unref(survey->runs);
    g_array_unref(survey->notices);
    g_array_unref(survey->descriptors);
    tl_perf_chains_free(survey->chains);
    tl_perf_off_cpu_free(survey->off_cpu);
    g_clear_pointer(&survey->namespace, tl_perf_namespace_free);
}

gboolean tl_perf_survey(TlInput *input, const TlFound *file, guint channel, TlPerfHeader *header,
                        TlPerfSurvey *survey, GError **error)
{
    g_autofree Surveyor *surveyor = g_new0(Surveyor, 1);
    surveyor->input = input;
    surveyor->channel = channel;
    surveyor->header = header;
    surveyor->survey = survey;
    surveyor->omissions = tl_perf_omissions_new(header);
    surveyor->sums = TL_ARRAY_NEW(Sum);
    surveyor->unpacker = ZSTD_createDStream();
    surveyor->unpacked.fd = -1;
    surveyor->first_time = G_MAXUINT64;
    gboolean ok = survey_files(surveyor, file, error);
    if (ok)
        conclude(surveyor, file->shown);
    tl_perf_omissions_free(surveyor->omissions);
    g_array_unref(surveyor->sums);
    ZSTD_freeDStream(surveyor->unpacker);
    tl_perf_cursor_clear(&surveyor->unpacked);
    return ok;
}
