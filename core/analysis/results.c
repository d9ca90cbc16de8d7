#include "analysis/results.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>

/* An entry of the file's table of contents. */
typedef struct {
    char name[32];
    TlExtent extent;
} Part;

typedef struct {
    const char *name;
    TlSeriesWriter *writer;
} OpenSeries;

struct TlResultsWriter {
    TlStoreFile *file;
    GArray *parts, *series;
    GError *error;
};

struct TlResults {
    TlStoreFile *file;
    GArray *parts;
    GPtrArray *arrays, *lists, *series; /* that were handed out */
};

/* A stored text begins with one of these, and ends with a NUL. */
enum { NO_TEXT = '0', SOME_TEXT = '1' };

TlResultsWriter *tl_results_writer_new(TlStoreFile *file)
{
    TlResultsWriter *writer = g_new(TlResultsWriter, 1);
    *writer = (TlResultsWriter){.file = tl_store_file_ref(file),
                                .parts = TL_ARRAY_NEW(Part),
                                .series = TL_ARRAY_NEW(OpenSeries)};
    return writer;
}

void tl_results_writer_free(TlResultsWriter *writer)
{
    TL_FOREACH (OpenSeries, series, writer->series)
        tl_series_writer_free(series->writer);
    g_array_unref(writer->series);
    g_array_unref(writer->parts);
    tl_store_file_unref(writer->file);
    g_clear_error(&writer->error);
    g_free(writer);
}

static TlExtent write_bytes(TlResultsWriter *writer, const void *bytes, guint64 size)
{
    if (size > G_MAXUINT32)
        tl_fail(&writer->error, TL_ERROR_STORE, _("a table is larger than 4 GiB"));
    if (writer->error)
        return (TlExtent){0};
    TlExtent extent =
        tl_extent_of(tl_store_file_claim(writer->file, size), size ? bytes : "", size);
    tl_store_file_write(writer->file, bytes, size, extent.offset, &writer->error);
    return extent;
}

static void add_part(TlResultsWriter *writer, const char *name, const void *bytes, guint64 size)
{
    Part part = {.extent = write_bytes(writer, bytes, size)};
    g_strlcpy(part.name, name, sizeof part.name);
    g_array_append_val(writer->parts, part);
}

TlSpanWriter *tl_results_add_spans(TlResultsWriter *writer, const char *name)
{
    TlSpanWriter *spans = tl_span_writer_new(writer->file);
    TL_APPEND(writer->series, OpenSeries, .name = name, .writer = tl_span_writer_series(spans));
    return spans;
}

TlCounterWriter *tl_results_add_counters(TlResultsWriter *writer, const char *name)
{
    TlCounterWriter *counters = tl_counter_writer_new(writer->file);
    TL_APPEND(writer->series, OpenSeries, .name = name,
              .writer = tl_counter_writer_series(counters));
    return counters;
}

void tl_results_add_table(TlResultsWriter *writer, const char *name, const GArray *records)
{
    add_part(writer, name, records->data,
             (guint64)records->len * g_array_get_element_size((GArray *)records));
}

void tl_results_add_texts(TlResultsWriter *writer, const char *name, const GPtrArray *texts)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        g_string_append_c(bytes, text ? SOME_TEXT : NO_TEXT);
        g_string_append_c(g_string_append(bytes, text ? text : ""), '\0');
    }
    add_part(writer, name, bytes->str, bytes->len);
}

TlStoreFile *tl_results_writer_file(const TlResultsWriter *writer)
{
    return writer->file;
}

gboolean tl_results_writer_finish(TlResultsWriter *writer, TlExtent *contents, GError **error)
{
    TL_FOREACH (OpenSeries, series, writer->series) {
        g_autoptr(GArray) index =
            writer->error ? NULL : tl_series_writer_finish(series->writer, &writer->error);
        if (index)
            tl_results_add_table(writer, series->name, index);
    }
    *contents = write_bytes(writer, writer->parts->data, writer->parts->len * sizeof(Part));
    if (writer->error)
        g_propagate_error(error, g_error_copy(writer->error));
    return !writer->error;
}

static GArray *read_records(TlResults *results, const TlExtent *extent, gsize record_size)
{
    GArray *records = g_array_new(FALSE, FALSE, (guint)record_size);
    g_ptr_array_add(results->arrays, records);
    if (!extent || extent->size % record_size || extent->size > tl_store_file_size(results->file)) {
        tl_store_file_set_damaged(results->file);
        return records;
    }
    g_array_set_size(records, extent->size / record_size);
    if (records->len && !tl_store_file_read(results->file, *extent, records->data))
        g_array_set_size(records, 0);
    return records;
}

TlResults *tl_results_open(TlStoreFile *file, TlExtent contents)
{
    TlResults *results = g_new(TlResults, 1);
    *results = (TlResults){
        .file = tl_store_file_ref(file),
        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .series = g_ptr_array_new_with_free_func(g_free),
    };
    results->parts = read_records(results, &contents, sizeof(Part));
    return results;
}

void tl_results_free(TlResults *results)
{
    g_ptr_array_unref(results->arrays);
    g_ptr_array_unref(results->lists);
    g_ptr_array_unref(results->series);
    tl_store_file_unref(results->file);
    g_free(results);
}

TlStoreFile *tl_results_file(const TlResults *results)
{
    return results->file;
}

GArray *tl_results_table(TlResults *results, const char *name, gsize record_size)
{
    TL_FOREACH (Part, part, results->parts)
        if (strncmp(part->name, name, sizeof part->name) == 0)
            return read_records(results, &part->extent, record_size);
    return read_records(results, NULL, record_size);
}

static TlSeries read_series(TlResults *results, const char *name)
{
    TlSeries series = {.file = results->file,
                       .blocks = tl_results_table(results, name, sizeof(TlSeriesBlock))};
    if (!tl_series_is_sound(&series)) {
        tl_store_file_set_damaged(results->file);
        g_array_set_size(series.blocks, 0);
    }
    return series;
}

static TlSpans *read_spans(TlResults *results, const char *name)
{
    TlSpans *spans = g_new0(TlSpans, 1);
    spans->series = read_series(results, name);
    g_ptr_array_add(results->series, spans);
    return spans;
}

const TlSpans *tl_results_spans(TlResults *results, const char *name)
{
    return read_spans(results, name);
}

const TlSpans *tl_results_spans_within(TlResults *results, const char *name, TlSpanLimits limits)
{
    TlSpans *spans = read_spans(results, name);
    spans->has_limits = TRUE;
    spans->limits = limits;
    return spans;
}

const TlCounters *tl_results_counters(TlResults *results, const char *name)
{
    TlCounters *counters = g_new(TlCounters, 1);
    counters->series = read_series(results, name);
    g_ptr_array_add(results->series, counters);
    return counters;
}

GPtrArray *tl_results_texts(TlResults *results, const char *name)
{
    GPtrArray *texts = g_ptr_array_new();
    g_ptr_array_add(results->lists, texts);
    GArray *bytes = tl_results_table(results, name, 1);
    for (guint at = 0; at < bytes->len;) {
        const char *stored = bytes->data + at;
        gsize length = strnlen(stored, bytes->len - at);
        g_ptr_array_add(texts, stored[0] == SOME_TEXT
                                   ? (gpointer)tl_intern(stored + 1, (gssize)length - 1)
                                   : NULL);
        at += length + 1;
    }
    return texts;
}
