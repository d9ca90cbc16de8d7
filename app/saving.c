#include "saving.h"

#include "compat.h"
#include "export/export.h"
#include "export/flame.h"
#include "export/output.h"
#include "export/trace-event.h"
#include "operation.h"
#include "paint/excerpt.h"
#include "paint/html-report.h"
#include "report/calls.h"
#include "views/change-tab.h"

#include <glib/gi18n.h>
#include <inttypes.h>

enum { FLAME_GRAPH_WIDTH = 1200 };

typedef struct Save Save;

typedef struct {
    const char *name, *ending;
    const char *stem; /* of the proposed name; NULL for the current table's */
    /* On the main thread, copies from the window what @write needs. May be NULL. */
    void (*gather)(Save *save, TlTraceView *view, gboolean whole_trace);
    gboolean (*write)(Save *save, GCancellable *cancellable, GError **error);
    gboolean has_range; /* it covers the selection, whatever the current table does */
} Kind;

struct Save {
    const Kind *kind;
    char *path;
    TlTrace *trace;
    TlQuery query;

    TlTable *table;    /* as shown; without it, @report runs in @order */
    TlColumn *columns; /* of @table, if they are not the report's; or NULL */
    const TlReport *report;
    TlOrder order;
    TlPicture picture;
    TlProfile *profile; /* of a comparison; without it, the query gives one */
    char *text;
    TlQuery summed; /* for the report, whose open table has @query */
    char *search;
    gboolean all_columns;
    char *obstacle; /* what the user must do first, or NULL */
};

static void complete_query(Save *save, TlTab *tab)
{
    save->obstacle = g_strdup(tl_tab_complete_query(tab, &save->query));
}

static void gather_table(Save *save, TlTraceView *view, gboolean whole_trace)
{
    TlTab *tab = tl_tabs_get_current(tl_trace_view_get_tabs(view));
    const TlTabClass *class = TL_TAB_GET_CLASS(tab);
    const char *choice = class->n_choices > 1 ? class->choices[tl_tab_get_choice(tab)].title : NULL;
    save->text = g_strjoin(": ", tl_tab_get_title(tab), choice ? _(choice) : NULL, NULL);
    save->report = tl_tab_get_report(tab);
    if (!(whole_trace && tl_tab_follows_selection(tab)))
        save->table = tl_tab_copy_table(tab);
    if (!tl_tab_follows_selection(tab))
        save->query.range = tl_trace_everything(save->trace);
    complete_query(save, tab);
    save->order = tl_tab_get_order(tab);
}

static gboolean write_table(Save *save, GCancellable *cancellable, GError **error)
{
    TlExportFormat format = TL_EXPORT_CSV;
    g_autofree char *name = g_path_get_basename(save->path);
    if (!strchr(name, '.') || !tl_export_format_named(name, &format))
        tl_export_format_named(save->kind->name, &format);
    g_autoptr(TlOutput) output = tl_output_open(save->path, save->trace, error);
    if (!output)
        return FALSE;
    if (save->table)
        tl_export_table(tl_output_stream(output), format, save->table, save->text);
    else if (!tl_export_report(tl_output_stream(output), format, save->report, save->trace,
                               &save->query, save->order, NULL, cancellable, error))
        return FALSE;
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           tl_output_commit(output, error);
}

static void gather_picture(Save *save, TlTraceView *view, gboolean whole_trace)
{
    save->picture = tl_timeline_picture(tl_trace_view_get_timeline(view));
}

static gboolean write_picture(Save *save, GCancellable *cancellable, GError **error)
{
    return tl_picture_save(&save->picture, save->path, error);
}

static void gather_calls(Save *save, TlTraceView *view, gboolean whole_trace)
{
    TlTab *tab = tl_tabs_get_current(tl_trace_view_get_tabs(view));
    if (TL_IS_CHANGE_TAB(tab) && tl_change_tab_get_profile(TL_CHANGE_TAB(tab)))
        save->profile = tl_profile_ref(tl_change_tab_get_profile(TL_CHANGE_TAB(tab)));
    complete_query(save, tl_tabs_find(tl_trace_view_get_tabs(view), "calls"));
    if (!tl_has_calls(save->trace) && !save->obstacle)
        save->obstacle = g_strdup(_("The trace has no call chains."));
}

static gboolean write_calls(Save *save, GCancellable *cancellable, GError **error)
{
    g_autoptr(TlProfile) profile =
        save->profile
            ? tl_profile_ref(save->profile)
            : tl_profile_for_query(save->trace, &save->query, TL_PROFILE_NAMES, cancellable, error);
    g_autoptr(TlOutput) output = profile ? tl_output_open(save->path, save->trace, error) : NULL;
    if (!output)
        return FALSE;
    if (g_str_equal(save->kind->name, "folded"))
        tl_export_folded(tl_output_stream(output), save->trace, profile);
    else
        tl_export_flame_svg(tl_output_stream(output), profile, FLAME_GRAPH_WIDTH);
    return tl_output_commit(output, error);
}

/* Light, as a page is, and with the pinned rows that are scrolled out of view. */
static void gather_view_for_report(Save *save, TlTraceView *view)
{
    enum { MOST_PINNED_ROWS = 60 };
    g_auto(TlPicture) shown = tl_timeline_picture(tl_trace_view_get_timeline(view));
    TlPicture *picture = &save->picture;
    for (guint i = 0; i < shown.n_panes; i++) {
        TlScene *pane = shown.panes[i];
        pane->palette = tl_palette(FALSE);
        if (pane == shown.pinned)
            picture->pinned = tl_picture_add_pane(picture, pane, pane->rows, MOST_PINNED_ROWS);
        else
            picture->panes[picture->n_panes++] = tl_scene_copy(pane);
    }
}

/* Of a list that is too long to hold, such as the events: with its columns and order as they are.
 */
static void gather_rows_in_view(Save *save, TlGrid *grid)
{
    const TlGridPage *page = tl_grid_get_page(grid);
    guint64 top = tl_grid_get_top(grid);
    guint32 rows[TL_REPORT_TABLE_ROWS], count = 0;
    for (int index;
         count < G_N_ELEMENTS(rows) && (index = tl_grid_page_index(page, top + count)) >= 0;)
        rows[count++] = (guint32)index;
    if (!count)
        return;
    save->table = tl_table_select(page->table, rows, count);
    save->table->columns = save->columns =
        g_memdup2(page->table->columns, page->table->n_columns * sizeof(TlColumn));
    if (count < page->total)
        tl_table_add_note(save->table, FALSE,
                          _("These are rows %" PRIu64 " to %" PRIu64 " of %" PRIu64 "."), top + 1,
                          top + count, page->total);
}

static void gather_report(Save *save, TlTraceView *view, gboolean whole_trace)
{
    const TlSession *session = tl_trace_view_get_session(view);
    TlTabs *tabs = tl_trace_view_get_tabs(view);
    TlTab *tab = tl_tabs_get_current(tabs);
    save->summed = tl_query_copy(&save->query);
    save->all_columns = tl_look_get_all_columns(session->look);
    if (tl_search_get_hits(session->search))
        save->search = g_strdup(tl_search_get_text(session->search));
    /* The marks have their own part of the page. */
    if (gtk_widget_get_mapped(GTK_WIDGET(tabs)) && !g_str_equal(TL_TAB_GET_CLASS(tab)->id, "marks"))
        gather_table(save, view, whole_trace);
    /* A table that cannot be made yet is no reason to withhold the rest. */
    if (save->obstacle)
        save->report = NULL;
    g_clear_pointer(&save->obstacle, g_free);
    if (save->report && !save->table && !whole_trace)
        gather_rows_in_view(save, tl_tab_get_grid(tab));
    gather_view_for_report(save, view);
    if (save->picture.n_panes == 0)
        save->obstacle = g_strdup(_("The timeline is not in view."));
}

static gboolean write_report(Save *save, GCancellable *cancellable, GError **error)
{
    g_autoptr(TlTable) table = NULL;
    save->order.limit = TL_REPORT_TABLE_ROWS;
    if (save->table)
        table = tl_table_excerpt(save->table, TL_REPORT_TABLE_ROWS);
    else if (save->report && !(table = tl_report_excerpt(save->report, save->trace, &save->query,
                                                         save->order, cancellable, error)))
        return FALSE;
    TlHtmlReport report = {.query = &save->summed,
                           .examined = tl_trace_everything(save->trace),
                           .view = &save->picture,
                           .search = save->search,
                           .table = table && table->rows->len > 0 ? table : NULL,
                           .table_title = save->text,
                           .table_report = save->report ? save->report->name : NULL,
                           .all_columns = save->all_columns};
    return tl_html_report_save(&report, save->path, cancellable, error);
}

static gboolean write_trace_events(Save *save, GCancellable *cancellable, GError **error)
{
    g_autoptr(TlOutput) output = tl_output_open(save->path, save->trace, error);
    return output &&
           tl_export_trace_events(tl_output_stream(output), save->trace, &save->query, cancellable,
                                  error) &&
           tl_output_commit(output, error);
}

static void gather_marks(Save *save, TlTraceView *view, gboolean whole_trace)
{
    g_autoptr(TlNotes) notes =
        tl_view_saver_copy_notes(tl_trace_view_get_session(view)->view_saver);
    save->text = tl_notes_export(notes, save->trace);
}

static gboolean write_text(Save *save, GCancellable *cancellable, GError **error)
{
    g_autoptr(TlOutput) output = tl_output_open(save->path, save->trace, error);
    if (output)
        (void)fputs(save->text, tl_output_stream(output));
    return output && tl_output_commit(output, error);
}

static const Kind kinds[] = {
    {"csv", "csv", NULL, gather_table, write_table, FALSE},
    {"tsv", "tsv", NULL, gather_table, write_table, FALSE},
    {"json", "json", NULL, gather_table, write_table, FALSE},
    {"html", "html", NULL, gather_table, write_table, FALSE},
    {"png", "png", "timeline", gather_picture, write_picture, FALSE},
    {"svg", "svg", "timeline", gather_picture, write_picture, FALSE},
    {"pdf", "pdf", "timeline", gather_picture, write_picture, FALSE},
    {"flame", "svg", "flame-graph", gather_calls, write_calls, TRUE},
    {"folded", "folded", "stacks", gather_calls, write_calls, TRUE},
    {"report", "html", "report", gather_report, write_report, TRUE},
    {"trace-events", "json", "trace-events", NULL, write_trace_events, TRUE},
    {"marks", "marks", "trace", gather_marks, write_text, FALSE},
};

static char *run_save(gpointer data, GCancellable *cancellable, GError **error)
{
    Save *save = data;
    g_autofree char *name = g_filename_display_basename(save->path);
    return save->kind->write(save, cancellable, error) ? g_strdup_printf(_("Saved %s"), name)
                                                       : NULL;
}

static void free_save(gpointer data)
{
    Save *save = data;
    g_clear_pointer(&save->table, tl_table_free);
    g_free(save->columns);
    g_clear_pointer(&save->profile, tl_profile_unref);
    tl_picture_clear(&save->picture);
    tl_query_clear(&save->query);
    tl_query_clear(&save->summed);
    g_free(save->search);
    tl_trace_unref(save->trace);
    g_free(save->text);
    g_free(save->obstacle);
    g_free(save->path);
    g_free(save);
}

static void on_chosen(gpointer owner, const char *const *paths, gboolean whole_trace,
                      gconstpointer data)
{
    static const TlOperationClass class = {.work = run_save, .free = free_save};
    TlTraceView *view = owner;
    TlSession *session = tl_trace_view_get_session(view);
    if (!tl_document_is_complete(session->document))
        return;
    Save *save = g_new(Save, 1);
    *save = (Save){
        .kind = data,
        .path = g_strdup(paths[0]),
        .trace = tl_trace_ref(tl_session_get_trace(session)),
        .query = whole_trace ? tl_document_query(session->document)
                             : tl_selection_query(session->selection),
    };
    if (save->kind->gather)
        save->kind->gather(save, view, whole_trace);
    if (!save->obstacle) {
        tl_operation_start(view, &class, _("Saving…"), save);
        return;
    }
    tl_document_warn(session->document, _("Nothing was saved. %s"), save->obstacle);
    free_save(save);
}

void tl_ask_to_save(TlTraceView *view, const char *kind_name)
{
    TlTab *tab = tl_tabs_get_current(tl_trace_view_get_tabs(view));
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        if (!g_str_equal(kind->name, kind_name))
            continue;
        const TlReport *report = tl_tab_get_report(tab);
        const char *stem = kind->stem ? kind->stem
                           : report   ? report->name
                                      : TL_TAB_GET_CLASS(tab)->id;
        g_autofree char *name = g_strconcat(stem, ".", kind->ending, NULL);
        gboolean has_range = kind->stem ? kind->has_range : tl_tab_follows_selection(tab);
        gboolean selected =
            tl_range_length(tl_selection_get_range(tl_trace_view_get_session(view)->selection)) > 0;
        TlFileQuestion question = {
            .what = TL_CHOOSE_NEW_FILE,
            .title = _("Export"),
            .name = name,
            .option = has_range && selected ? _("The whole trace, not only the selection") : NULL,
            .chosen = on_chosen,
            .owner = view,
            .data = kind,
        };
        tl_ask_for_files(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))), question);
    }
}
