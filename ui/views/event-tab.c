/* The table of all events, or of the search's hits. A worker reads the rows around those in view.
 */
#include "views/tab.h"

#include "report/events.h"
#include "report/list.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { SPARE_ROWS = 40, CONTEXT_ROWS = 2, MAX_COPIED_ROWS = 100000 };

typedef struct {
    TlTab tab;
    TlSession *session;
    GtkWidget *only_hits, *count_label;
    TlTable *table;
    guint8 *flags;
    gboolean stale;  /* the page belongs to another list */
    gboolean astray; /* the timeline has moved since the table last followed it */
    TlJob read, locate, copy;
} EventTab;

/* Rows of a list of events: all of them, or the hits. */
typedef struct {
    TlTrace *trace;
    TlHits *hits;
    gboolean only_hits;
    guint64 first, count;
    gint64 time; /* for a job that looks for @first */
    TlTable *table;
    guint8 *flags;
} Rows;

static const TlHits *listed_hits(const EventTab *tab)
{
    return gtk_check_button_get_active(GTK_CHECK_BUTTON(tab->only_hits))
               ? tl_search_get_hits(tab->session->search)
               : NULL;
}

static guint64 count_rows(const EventTab *tab)
{
    return listed_hits(tab) ? tl_hits_count(listed_hits(tab))
                            : tl_session_get_trace(tab->session)->n_events;
}

static Rows *rows_new(const EventTab *tab, guint64 first, guint64 count)
{
    const TlSession *session = tab->session;
    Rows *rows = g_new(Rows, 1);
    first = MIN(first, count_rows(tab));
    *rows = (Rows){tl_trace_ref(tl_session_get_trace(session)),
                   tl_search_get_hits(session->search)
                       ? tl_hits_ref(tl_search_get_hits(session->search))
                       : NULL,
                   listed_hits(tab) != NULL, first, MIN(count, count_rows(tab) - first)};
    return rows;
}

static void clear_rows(gpointer data)
{
    Rows *rows = data;
    g_clear_pointer(&rows->table, tl_table_free);
    g_clear_pointer(&rows->hits, tl_hits_unref);
    g_free(rows->flags);
    tl_trace_unref(rows->trace);
}

static void read_rows(gpointer data, GCancellable *cancellable)
{
    Rows *rows = data;
    g_auto(TlLogReader) reader = {rows->trace};
    rows->table = tl_report_new_table(tl_report_named("events"));
    rows->flags = g_new0(guint8, rows->count + 1);
    for (guint64 i = 0; i < rows->count && !g_cancellable_is_cancelled(cancellable); i++) {
        guint64 position =
            rows->only_hits ? tl_hits_select(rows->hits, rows->first + i) : rows->first + i;
        const TlEvent *event = tl_log_event(&reader, position);
        if (!event)
            break;
        tl_report_add_event(rows->table, rows->trace, event,
                            tl_batch_payload(&reader.batch, event));
        rows->flags[i] = rows->hits && tl_hits_contains(rows->hits, position) ? TL_GRID_HIT : 0;
    }
}

static void drop_page(EventTab *tab)
{
    g_clear_pointer(&tab->table, tl_table_free);
    g_clear_pointer(&tab->flags, g_free);
}

static void fill_view(gpointer owner);

static void show_rows(gpointer owner, gpointer data)
{
    EventTab *tab = owner;
    Rows *rows = data;
    drop_page(tab);
    tab->table = g_steal_pointer(&rows->table);
    tab->flags = g_steal_pointer(&rows->flags);
    tl_grid_set_page(tab->tab.grid, (TlGridPage){tab->table, NULL, tab->flags, rows->first,
                                                 count_rows(tab), tab->table->rows->len});
    if (tab->table->rows->len == rows->count)
        fill_view(tab);
    tl_document_check_store(tab->session->document);
}

static void fill_view(gpointer owner)
{
    static const TlJobClass class = {read_rows, show_rows, clear_rows};
    EventTab *tab = owner;
    TlGrid *grid = tab->tab.grid;
    if (!tl_session_get_trace(tab->session) || !gtk_widget_get_mapped(tab->tab.widget) ||
        tl_job_is_running(&tab->read))
        return;
    guint64 top = tl_grid_get_top(grid),
            end = MIN(top + tl_grid_get_rows_in_view(grid) + 1, count_rows(tab));
    if (!tab->stale && top >= tl_grid_get_page(grid)->first &&
        end <= tl_grid_get_page(grid)->first + tl_grid_get_page(grid)->count)
        return;
    tab->stale = FALSE;
    tl_job_start(
        &tab->read, &class, tab,
        rows_new(tab, top - MIN(top, SPARE_ROWS), tl_grid_get_rows_in_view(grid) + 2 * SPARE_ROWS));
}

static void reveal(EventTab *tab, guint64 row, gboolean select)
{
    TlGrid *grid = tab->tab.grid;
    if (row < tl_grid_get_top(grid) ||
        row >= tl_grid_get_top(grid) + tl_grid_get_rows_in_view(grid))
        tl_grid_scroll_to(grid, row - MIN(row, select ? CONTEXT_ROWS : 0));
    if (!select || tl_grid_get_cursor(grid) != row)
        tl_grid_set_cursor(grid, select ? row : TL_NO_ROW);
}

static void locate_time(gpointer data, GCancellable *cancellable)
{
    Rows *rows = data;
    g_auto(TlLogReader) reader = {rows->trace};
    rows->first = tl_log_find(&reader, rows->time);
    if (rows->only_hits)
        rows->first = tl_hits_rank(rows->hits, rows->first);
}

static void show_time(gpointer owner, gpointer data)
{
    EventTab *tab = owner;
    const Rows *rows = data;
    reveal(tab, rows->first,
           rows->time == tl_selection_get_focus(tab->session->selection).time &&
               rows->first < count_rows(tab));
}

static void follow_timeline(EventTab *tab)
{
    static const TlJobClass class = {locate_time, show_time, clear_rows};
    const TlSession *session = tab->session;
    tl_job_cancel(&tab->locate);
    tab->astray = !gtk_widget_get_mapped(tab->tab.widget);
    if (tab->astray)
        return;
    gboolean in_view = tl_range_contains(tl_viewport_get_range(session->viewport),
                                         tl_selection_get_focus(session->selection).time);
    guint64 event = tl_selection_get_focus(session->selection).event;
    const TlHits *hits = listed_hits(tab);
    if (in_view && event != TL_NO_EVENT) {
        reveal(tab, hits ? tl_hits_rank(hits, event) : event,
               !hits || tl_hits_contains(hits, event));
        return;
    }
    Rows *rows = rows_new(tab, 0, 0);
    gboolean selected =
        tl_range_length(tl_range_clip(tl_selection_get_range(session->selection),
                                      tl_viewport_get_range(session->viewport))) > 0;
    rows->time = selected  ? MAX(tl_selection_get_range(session->selection).begin,
                                 tl_viewport_get_range(session->viewport).begin)
                 : in_view ? tl_selection_get_focus(session->selection).time
                           : tl_viewport_get_range(session->viewport).begin;
    tl_job_start(&tab->locate, &class, tab, rows);
}

static void change_list(EventTab *tab)
{
    TlGrid *grid = tab->tab.grid;
    TlGridPage page = *tl_grid_get_page(grid);
    page.total = count_rows(tab);
    tl_grid_set_page(grid, page);
    g_autoptr(GString) count = g_string_new(NULL);
    tl_append_cell(count, TL_COLUMN_COUNT, (TlCell){.number = (gint64)page.total});
    g_autofree char *text =
        g_strdup_printf(ngettext("%s event", "%s events", (gulong)page.total), count->str);
    gtk_label_set_text(GTK_LABEL(tab->count_label), text);
    tl_job_cancel(&tab->read);
    tab->stale = TRUE;
    fill_view(tab);
}

static void clear_tab(gpointer data)
{
    EventTab *tab = data;
    tl_job_cancel(&tab->read);
    tl_job_cancel(&tab->locate);
    tl_job_cancel(&tab->copy);
    drop_page(tab);
}

static void on_list_changed(EventTab *tab)
{
    gtk_widget_set_visible(tab->only_hits, tl_search_get_filter(tab->session->search) != NULL);
    tab->tab.lists_hits = tl_search_get_filter(tab->session->search) &&
                          gtk_check_button_get_active(GTK_CHECK_BUTTON(tab->only_hits));
    if (!tl_session_get_trace(tab->session)) {
        clear_tab(tab);
        tl_grid_set_page(tab->tab.grid, (TlGridPage){0});
        return;
    }
    change_list(tab);
}

static void on_moved(EventTab *tab)
{
    if (tl_session_get_trace(tab->session))
        follow_timeline(tab);
}

static void on_hits_changed(EventTab *tab)
{
    on_list_changed(tab);
    on_moved(tab);
}

static void on_map(EventTab *tab)
{
    if (tl_session_get_trace(tab->session) && tab->astray)
        follow_timeline(tab);
    fill_view(tab);
}

static void on_chosen(gpointer owner, guint64 row)
{
    EventTab *tab = owner;
    tl_job_cancel(&tab->locate);
    tl_seeker_go_to_event(tab->session->seeker,
                          listed_hits(tab) ? tl_hits_select(listed_hits(tab), row) : row);
}

static void finish_copy(gpointer owner, gpointer data)
{
    tl_tab_copy_table(owner, ((Rows *)data)->table);
}

static void copy_selection(TlTab *base)
{
    static const TlJobClass class = {read_rows, finish_copy, clear_rows};
    EventTab *tab = (EventTab *)base;
    guint64 first = 0, count = tl_grid_get_page(base->grid)->total;
    if (tl_grid_get_cursor(base->grid) != TL_NO_ROW)
        tl_grid_get_selection(base->grid, &first, &count);
    if (count > MAX_COPIED_ROWS)
        tl_document_tell(tab->session->document,
                         _("That is too many events to copy. Export them instead."));
    else
        tl_job_start(&tab->copy, &class, tab, rows_new(tab, first, count));
}

TlTab *tl_event_tab_new(TlSession *session, const TlTabKind *kind)
{
    EventTab *tab = g_malloc0(sizeof *tab);
    TlGrid *grid = tl_tab_grid_new(session, kind->id, _(kind->title));
    g_signal_connect_swapped(grid, "scrolled", G_CALLBACK(fill_view), tab);
    g_signal_connect_swapped(grid, "chosen", G_CALLBACK(on_chosen), tab);
    tab->session = session;
    tab->count_label = tl_label_new(NULL, "dim-label");
    tab->only_hits = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _("Only hits"), "active", TRUE,
                                  "visible", FALSE, NULL);
    tab->tab = (TlTab){
        .widget = GTK_WIDGET(grid),
        .tools = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL, tab->count_label, tab->only_hits,
                            NULL),
        .grid = grid,
        .session = session,
        .report = tl_report_named("events"),
        .copy_selection = copy_selection,
        .follows_selection = TRUE,
    };
    g_signal_connect_swapped(tab->only_hits, "toggled", G_CALLBACK(on_hits_changed), tab);
    g_signal_connect_data(GTK_WIDGET(grid), "map", G_CALLBACK(on_map), tab, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_widget_add_context_menu(GTK_WIDGET(grid), tl_tab_menu_new());
    tl_widget_own(GTK_WIDGET(grid), session, tab, clear_tab);
    tl_widget_follow(GTK_WIDGET(grid), session->document, "notify::trace",
                     G_CALLBACK(on_list_changed), tab);
    tl_widget_follow(GTK_WIDGET(grid), session->search, "notify::hits", G_CALLBACK(on_hits_changed),
                     tab);
    tl_widget_follow(GTK_WIDGET(grid), session->viewport, "moved", G_CALLBACK(on_moved), tab);
    tl_widget_follow(GTK_WIDGET(grid), session->selection, "notify::range", G_CALLBACK(on_moved),
                     tab);
    tl_widget_follow(GTK_WIDGET(grid), session->selection, "notify::focus", G_CALLBACK(on_moved),
                     tab);
    return &tab->tab;
}
