#include "paint/html-report.h"

#include "counters/recorded.h"
#include "export/html.h"
#include "export/output.h"
#include "notes/placement.h"
#include "paint/excerpt.h"
#include "paint/query-picture.h"
#include "paint/trace-name.h"
#include "report/list.h"
#include "spans/bindings.h"
#include "store/log.h"

#include <glib/gi18n.h>

enum { MOST_MARK_PICTURES = 20, MARK_THREADS = 10, SUMMARY_ROWS = 12 };

static const char style[] =
    "body{max-width:100em;margin:2em auto;padding:0 2em;line-height:1.4}\n"
    "h2{margin-top:1.8em;border-bottom:1px solid #8886}h3{margin-bottom:0}\n"
    "h1,h3,p,dd{overflow-wrap:anywhere}img{border:1px solid #8886}.table{overflow-x:auto}\n"
    "dt{float:left;clear:left;width:8em}dd{margin-left:8em}dt,small,.table p{opacity:.7}\n"
    ".recordings dl{display:inline-block;vertical-align:top;margin:0 3em 1em 0}\n"
    "li{margin-bottom:.8em;padding-left:.6em;border-left:4px solid #8886}li p{margin:0}\n"
    "li.error{border-color:#e01b24}li.warning{border-color:#e5a50a}\n"
    "pre{margin:.3em 0;padding:.3em .6em;background:#8882;white-space:pre-wrap}\n"
    "summary{margin:.8em 0;font-weight:600;cursor:pointer}\n";

typedef struct {
    const TlHtmlReport *report;
    const TlScene *scene; /* the view's first pane */
    const TlTrace *trace;
    GString *html;
    GCancellable *cancellable;
    GError **error;
} Page;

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

static char *range_text(const TlTrace *trace, TlRange range)
{
    if (tl_range_length(range) == 0)
        return g_strdup_printf(_("At %s s"), tl_seconds_text(range.begin - trace->start).text);
    if (range.begin <= trace->start && range.end >= trace->end)
        return g_strdup(_("The whole trace"));
    range = tl_trace_clip(trace, range);
    return g_strdup_printf(_("From %s s to %s s (%s)"),
                           tl_seconds_text(range.begin - trace->start).text,
                           tl_seconds_text(range.end - trace->start).text,
                           tl_duration_text(tl_range_length(range)).text);
}

/* Takes @value, and writes nothing if it is empty. */
static void write_fact(const Page *page, const char *name, char *value)
{
    if (value && *value) {
        tl_html_element(page->html, "dt", name);
        tl_html_element(page->html, "dd", value);
    }
    g_free(value);
}

static char *cell_text(const TlTable *table, guint row, const char *name)
{
    int column = tl_table_find_column(table, name);
    GString *text = g_string_new(NULL);
    tl_append_cell(text, table->columns[column].type, tl_table_cells(table, row)[column]);
    return g_string_free(text, FALSE);
}

static const char *tracer_of(const TlRecording *recording)
{
    if (recording->tracer && *recording->tracer)
        return recording->tracer;
    if (g_str_has_prefix(recording->format, "perf"))
        return "perf";
    if (g_str_has_prefix(recording->format, "trace.dat"))
        return "ftrace";
    return NULL;
}

/* @info has a row for each recording. */
static void write_recording(const Page *page, const TlTable *info, guint row)
{
    const TlRecording *recording = tl_catalog_recording(page->trace->catalog, row);
    const TlHost *host = tl_catalog_host(page->trace->catalog, recording->host);
    const char *tracer = tracer_of(recording);
    g_autofree char *events = cell_text(info, row, "events"),
                    *lost = cell_text(info, row, "lost_events"),
                    *duration = cell_text(info, row, "duration_ns"),
                    *cpus = cell_text(info, row, "cpus");
    g_autoptr(GString) machine = g_string_new(host->name);
    if (*cpus)
        g_string_append_printf(machine, _("%sCPUs: %s"), machine->len ? " · " : "", cpus);
    g_string_append(page->html, "<dl>\n");
    write_fact(page, _("Trace"), g_filename_display_name(recording->path));
    write_fact(
        page, _("Tracer"),
        g_strjoin(" · ", tracer ?: recording->format, tracer ? recording->format : NULL, NULL));
    write_fact(page, _("Host"), g_strdup(machine->str));
    write_fact(page, _("Kernel"), g_strdup(recording->kernel));
    write_fact(page, _("Date"), cell_text(info, row, "start_utc"));
    write_fact(page, _("Duration"), g_strdup(duration));
    write_fact(page, _("Events"),
               g_str_equal(lost, "0") ? g_strdup(events)
                                      : g_strdup_printf(_("%s, and %s lost"), events, lost));
    g_string_append(page->html, "</dl>\n");
}

static gboolean write_heading(const Page *page)
{
    enum { MOST_RECORDINGS = 4 };
    g_autofree char *name = tl_trace_caption(page->trace);
    g_autofree char *title = g_strdup_printf(_("Threadline report: %s"), name);
    tl_html_begin_page(page->html, title, style);
    g_autoptr(TlTable) info = tl_report_run(tl_report_named("info"), page->trace,
                                            &(TlQuery){.range = tl_trace_everything(page->trace)},
                                            page->cancellable, page->error);
    if (!info)
        return FALSE;
    g_string_append(page->html, "<div class=recordings>\n");
    for (guint row = 0; row < info->rows->len && info->rows->len <= MOST_RECORDINGS; row++)
        write_recording(page, info, row);
    g_string_append(page->html, "</div>\n");
    if (info->rows->len > MOST_RECORDINGS) {
        g_autoptr(TlTable) excerpt = tl_table_excerpt(info, SUMMARY_ROWS);
        tl_html_table(page->html, excerpt, TRUE);
    }
    return TRUE;
}

static gboolean write_findings(const Page *page)
{
    TlQuery query = *page->report->query;
    query.range = page->report->examined;
    query.filter = NULL;
    g_autoptr(TlTable) findings = tl_report_run(tl_report_named("findings"), page->trace, &query,
                                                page->cancellable, page->error);
    if (!findings)
        return FALSE;
    tl_html_element(page->html, "h2", _("Findings"));
    g_autofree char *range = range_text(page->trace, query.range);
    tl_html_element(page->html, "small", range);
    g_string_append(page->html, "<ol>\n");
    for (guint row = 0; row < findings->rows->len; row++) {
        const char *severity = tl_table_cell(findings, row, "severity").text;
        const char *command = tl_table_cell(findings, row, "command").text;
        g_string_append_printf(page->html, "<li class=%s>", severity);
        tl_html_element(page->html, "p", tl_table_cell(findings, row, "message").text);
        if (command)
            tl_html_element(page->html, "pre", command);
        g_string_append(page->html, "</li>\n");
    }
    g_string_append(page->html, "</ol>\n");
    if (findings->note)
        tl_html_element(page->html, "p", findings->note);
    return TRUE;
}

static gboolean write_picture(const Page *page, const TlPicture *picture, const char *description)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    if (g_cancellable_set_error_if_cancelled(page->cancellable, page->error) ||
        !tl_picture_encode(picture, TL_PICTURE_PNG, png, page->error))
        return FALSE;
    tl_html_image(page->html, png, description);
    return TRUE;
}

/* What a picture has only as pixels, so that it can be searched and copied. */
static char *names_of_rows(const TlScene *scene)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < tl_scene_end_row(scene); i++) {
        const TlTimelineRow *row = tl_rows_get(scene->rows, i);
        TlRowLabel label = row->class->label(scene, row);
        g_autofree char *name = label.name, *remark = label.remark;
        if (name && row->rank != TL_RANK_ATTACHED)
            g_string_append_printf(names, remark ? "%s%s (%s)" : "%s%s", names->len ? ", " : "",
                                   name, remark ? g_strstrip(remark) : NULL);
    }
    return g_string_free(names, FALSE);
}

static gboolean write_view(const Page *page)
{
    const TlScene *scene = page->scene, *pinned = page->report->view->pinned;
    tl_html_element(page->html, "h2", _("Timeline"));
    g_string_append(page->html, "<dl>\n");
    write_fact(page, _("In view"), range_text(page->trace, scene->range));
    if (tl_range_length(scene->selection) > 0)
        write_fact(page, _("Selected"), range_text(page->trace, scene->selection));
    if (scene->moment.begin != TL_UNKNOWN)
        write_fact(page, _("Shaded"), range_text(page->trace, scene->moment));
    if (pinned)
        write_fact(page, _("Pinned"), names_of_rows(pinned));
    write_fact(page, _("Search"), g_strdup(page->report->search));
    g_string_append(page->html, "</dl>\n");
    return write_picture(page, page->report->view, _("CPUs and threads over time"));
}

static void write_open_table(const Page *page)
{
    const TlHtmlReport *report = page->report;
    if (!report->table)
        return;
    tl_html_element(page->html, "h2", report->table_title);
    tl_html_table(page->html, report->table, report->all_columns);
}

/* A range with a margin; an instant with the events around it. */
static TlRange surroundings(const TlTrace *trace, TlRange when)
{
    enum { EVENTS_EACH_WAY = 150, LEAST_MARGIN_NS = 10 };
    gint64 margin = tl_range_length(when) / 4;
    if (tl_range_length(when) == 0) {
        g_auto(TlLogReader) log = {.trace = trace, .omits_payloads = TRUE};
        guint64 position = tl_log_find(&log, when.begin);
        const TlEvent *event = tl_log_event(&log, position - MIN(position, EVENTS_EACH_WAY));
        gint64 begin = event ? event->time : trace->start;
        event = tl_log_event(&log, position + EVENTS_EACH_WAY);
        margin = ((event ? event->time : trace->end) - begin) / 2;
    }
    margin = MAX(margin, LEAST_MARGIN_NS);
    return tl_range_clip((TlRange){when.begin - margin, when.end + margin},
                         tl_trace_everything(trace));
}

static gboolean write_mark(const Page *page, const TlMark *mark, TlRange when)
{
    const char *note = *mark->note ? mark->note : _("A mark without a note");
    g_autofree char *range = range_text(page->trace, when);
    tl_html_element(page->html, "h3", note);
    tl_html_element(page->html, "p", range);
    g_autoptr(TlScene) like = tl_scene_copy(page->scene);
    like->range = surroundings(page->trace, when);
    like->selection = (TlRange){0};
    like->cursor = TL_UNKNOWN;
    like->lane = -1;
    /* A shade over the whole picture would only dull it. */
    if (like->moment.begin <= like->range.begin && like->moment.end >= like->range.end)
        like->moment.begin = TL_UNKNOWN;
    const TlScene *pinned = page->report->view->pinned;
    g_auto(TlPicture) picture = {0};
    /* Selecting a thread fades all others on the CPUs, and it may have no part in this mark. */
    like->thread = TL_NOBODY;
    tl_picture_add_busiest(&picture, like, page->report->query, pinned ? pinned->rows : NULL,
                           MARK_THREADS);
    return write_picture(page, &picture, note);
}

static gboolean write_marks(const Page *page)
{
    const TlNotes *notes = page->scene->notes;
    const TlHtmlReport *report = page->report;
    if (report->warning || (notes && notes->marks->len > 0))
        tl_html_element(page->html, "h2", _("Marks"));
    if (report->warning)
        tl_html_element(page->html, "p", report->warning);
    if (!notes)
        return TRUE;
    TlRange examined = tl_range_clip(report->examined, tl_trace_everything(page->trace));
    g_autoptr(TlNotes) others = tl_notes_new();
    guint n_pictures = 0;
    TL_FOREACH (TlMark, mark, notes->marks) {
        TlRange when = tl_range_moved(mark->when, page->trace->start);
        if (when.end < examined.begin || when.begin >= examined.end ||
            n_pictures++ >= MOST_MARK_PICTURES)
            tl_notes_put_mark(others, mark);
        else if (!write_mark(page, mark, when))
            return FALSE;
    }
    if (others->marks->len > 0) {
        g_autoptr(TlTable) table = tl_marks_table_new(page->trace, others);
        tl_html_element(page->html, "h3", _("Other marks"));
        tl_html_table(page->html, table, FALSE);
    }
    return TRUE;
}

static gboolean has_threads(const TlTrace *trace)
{
    return trace->threads->len > TL_FIRST_TASK;
}

static gboolean lacks_states(const TlTrace *trace)
{
    return !tl_trace_has_states(trace);
}

static const struct {
    const char *title, *report, *sort;
    gboolean (*has_content)(const TlTrace *trace);
} summaries[] = {
    {N_("Busiest processes"), "processes", "cpu_ns", has_threads},
    {N_("Commonest events"), "event-types", "count", lacks_states},
    {N_("Spans"), "spans", "total_ns", tl_trace_may_have_spans},
    {N_("Counters"), "counters", NULL, tl_has_recorded_counters},
};

/* They are folded if there is an open table, which is what the sender meant. */
static gboolean write_summaries(const Page *page)
{
    const TlHtmlReport *report = page->report;
    g_autofree char *range = range_text(page->trace, report->query->range);
    tl_html_element(page->html, "h2", _("Summary"));
    tl_html_element(page->html, "small", range);
    for (guint i = 0; i < G_N_ELEMENTS(summaries); i++) {
        if (!summaries[i].has_content(page->trace) ||
            g_strcmp0(summaries[i].report, report->table_report) == 0)
            continue;
        TlOrder order = {.column = summaries[i].sort, .descending = TRUE, .limit = SUMMARY_ROWS};
        if (g_strcmp0(order.column, "cpu_ns") == 0 && lacks_states(page->trace))
            order.column = "events";
        g_autoptr(TlTable) table =
            tl_report_excerpt(tl_report_named(summaries[i].report), page->trace, report->query,
                              order, page->cancellable, page->error);
        if (!table)
            return FALSE;
        if (table->rows->len == 0)
            continue;
        g_string_append(page->html, report->table ? "<details>" : "<details open>");
        tl_html_element(page->html, "summary", _(summaries[i].title));
        tl_html_table(page->html, table, FALSE);
        g_string_append(page->html, "</details>\n");
    }
    return TRUE;
}

gboolean tl_html_report_save(const TlHtmlReport *report, const char *path,
                             GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) html = g_string_new(NULL);
    Page page = {.report = report,
                 .scene = report->view->panes[0],
                 .trace = report->view->panes[0]->trace,
                 .html = html,
                 .cancellable = cancellable,
                 .error = error};
    if (!write_heading(&page) || !write_findings(&page) || !write_view(&page))
        return FALSE;
    write_open_table(&page);
    if (!write_marks(&page) || !write_summaries(&page))
        return FALSE;
    tl_html_end_page(html);
    g_autoptr(TlOutput) output = tl_output_open(path, page.trace, error);
    if (output)
        (void)fwrite(html->str, 1, html->len, tl_output_stream(output));
    return output && tl_output_commit(output, error);
}
