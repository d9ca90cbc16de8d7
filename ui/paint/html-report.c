#include "paint/html-report.h"

#include "counters/recorded.h"
#include "export/html.h"
#include "export/output.h"
#include "notes/storage.h"
#include "paint/picture.h"
#include "report/list.h"
#include "report/report.h"
#include "spans/bindings.h"

#include <glib/gi18n.h>

enum { PICTURE_WIDTH = 1400 };

TlTable *tl_marks_table_new(const TlTrace *trace, const TlNotes *notes)
{
    static const TlColumn columns[] = {
        {.name = "begin_ns", .title = N_("Time"), .type = TL_COLUMN_INSTANT},
        {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
        {.name = "note", .title = N_("Note"), .type = TL_COLUMN_TEXT}};
    TlTable *table = tl_table_new(columns, G_N_ELEMENTS(columns), FALSE);
    TL_FOREACH (TlMark, mark, notes->marks) {
        TlRow *row = NULL;
        TlCell *cells = tl_table_add(table, &row);
        row->when = (TlRange){trace->start + mark->when.begin, trace->start + mark->when.end};
        row->key = g_str_hash(mark->id);
        cells[0].number = mark->when.begin;
        if (tl_range_length(mark->when) > 0)
            cells[1].number = tl_range_length(mark->when);
        cells[2].text = tl_table_text(table, mark->note);
    }
    return table;
}

static char *encode_picture(const TlTrace *trace, const TlQuery *query, GError **error)
{
    g_auto(TlPicture) picture = {0};
    if (!tl_picture_add_query(&picture, trace, query, TL_PICTURE_CPUS | TL_PICTURE_THREADS,
                              PICTURE_WIDTH, error))
        return NULL;
    g_autoptr(GByteArray) png = g_byte_array_new();
    return tl_picture_encode(&picture, TL_PICTURE_PNG, png, error)
               ? g_base64_encode(png->data, png->len)
               : NULL;
}

static void write_heading(FILE *out, const TlTrace *trace, const TlQuery *query)
{
    const TlCatalog *catalog = trace->catalog;
    tl_html_begin_page(out, _("Threadline report"));
    for (guint i = 0; i < catalog->recordings->len; i++) {
        g_autofree char *path = g_filename_display_name(tl_catalog_recording(catalog, i)->path);
        tl_html_element(out, "p", path);
    }
    TlRange range = tl_trace_clip(trace, query->range);
    g_autofree char *text = g_strdup_printf(_("From %s s to %s s after the start of the trace."),
                                            tl_seconds_text(range.begin - trace->start).text,
                                            tl_seconds_text(range.end - trace->start).text);
    tl_html_element(out, "p", text);
}

static void write_marks(FILE *out, const TlTrace *trace)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TlNotes) notes = tl_notes_search_and_load(trace, &error);
    tl_html_element(out, "h2", _("Marks"));
    if (notes->marks->len > 0) {
        g_autoptr(TlTable) marks = tl_marks_table_new(trace, notes);
        tl_html_table(out, marks);
    }
    if (error || notes->marks->len == 0)
        tl_html_element(out, "p", error ? error->message : _("This trace has no marks."));
}

/* The parts that only some traces have anything for. */
static const struct {
    const char *title, *report;
    gboolean (*has_content)(const TlTrace *trace);
} optional_parts[] = {
    {N_("Spans"), "spans", tl_trace_may_have_spans},
    {N_("Counters"), "counters", tl_has_recorded_counters},
};

static gboolean write_optional_parts(FILE *out, const TlTrace *trace, const TlQuery *query,
                                     GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(optional_parts); i++) {
        if (!optional_parts[i].has_content(trace))
            continue;
        g_autoptr(TlTable) table =
            tl_report_run(tl_report_named(optional_parts[i].report), trace, query, NULL, error);
        if (!table)
            return FALSE;
        if (table->rows->len == 0)
            continue;
        tl_html_element(out, "h2", _(optional_parts[i].title));
        tl_html_table(out, table);
    }
    return TRUE;
}

gboolean tl_html_report_export(const char *path, const TlTrace *trace, const TlQuery *query,
                               GError **error)
{
    g_autoptr(TlTable) statistics =
        tl_report_run(tl_report_named("statistics"), trace, query, NULL, error);
    g_autofree char *picture = statistics ? encode_picture(trace, query, error) : NULL;
    g_autoptr(TlOutput) output = picture ? tl_output_open(path, trace, error) : NULL;
    if (!output)
        return FALSE;
    FILE *out = tl_output_stream(output);
    write_heading(out, trace, query);
    write_marks(out, trace);
    tl_html_element(out, "h2", _("Timeline"));
    g_autofree char *alternative = g_markup_escape_text(_("CPUs and threads over time"), -1);
    (void)fprintf(out,
                  "<img style=\"max-width:100%%\" alt=\"%s\" src=\"data:image/png;base64,%s\">\n",
                  alternative, picture);
    if (!write_optional_parts(out, trace, query, error))
        return FALSE;
    tl_html_element(out, "h2", _("Statistics"));
    tl_html_table(out, statistics);
    tl_html_end_page(out);
    return tl_output_commit(output, error);
}
