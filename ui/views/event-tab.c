/* The table of all events, or of the search's hits. A worker reads the rows around those in view.
 */
#include "report/events.h"
#include "report/list.h"
#include "views/event-menu.h"
#include "views/tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { SPARE_ROWS = 40, CONTEXT_ROWS = 2, MAX_COPIED_ROWS = 100000 };

G_DECLARE_FINAL_TYPE(TlEventTab, tl_event_tab, TL, EVENT_TAB, TlTab)

struct _TlEventTab {
    TlTab parent_instance;
    TlGrid *grid;
    GtkCheckButton *only_hits;
    GtkLabel *count_label;
    TlTable *table;
    guint8 *flags;
    gboolean stale;  /* the page belongs to another list */
    gboolean behind; /* the timeline has moved since the table last followed it */
    TlJob read, locate, copy;
};

G_DEFINE_FINAL_TYPE(TlEventTab, tl_event_tab, TL_TYPE_TAB)

static const TlTabChoice choices[] = {{.report = "events"}};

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

static const TlHits *listed_hits(TlEventTab *self)
{
    return gtk_check_button_get_active(self->only_hits)
               ? tl_search_get_hits(tl_view_get_session(self)->search)
               : NULL;
}

static guint64 count_rows(TlEventTab *self)
{
    return listed_hits(self) ? tl_hits_count(listed_hits(self)) : tl_view_get_trace(self)->n_events;
}

static Rows *rows_new(TlEventTab *self, guint64 first, guint64 count)
{
    TlHits *hits = tl_search_get_hits(tl_view_get_session(self)->search);
    first = MIN(first, count_rows(self));
    Rows *rows = g_new(Rows, 1);
    *rows = (Rows){
        .trace = tl_trace_ref(tl_view_get_trace(self)),
        .hits = hits ? tl_hits_ref(hits) : NULL,
        .only_hits = listed_hits(self) != NULL,
        .first = first,
        .count = MIN(count, count_rows(self) - first),
    };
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
    g_auto(TlLogReader) reader = {.trace = rows->trace};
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

static void drop_page(TlEventTab *self)
{
    g_clear_pointer(&self->table, tl_table_free);
    g_clear_pointer(&self->flags, g_free);
}

static void fill_view(TlEventTab *self);

static void show_rows(gpointer owner, gpointer data)
{
    TlEventTab *self = owner;
    Rows *rows = data;
    drop_page(self);
    self->table = g_steal_pointer(&rows->table);
    self->flags = g_steal_pointer(&rows->flags);
    tl_grid_set_page(self->grid, (TlGridPage){.table = self->table,
                                              .flags = self->flags,
                                              .first = rows->first,
                                              .total = count_rows(self),
                                              .count = self->table->rows->len});
    if (self->table->rows->len == rows->count)
        fill_view(self);
    tl_document_check_store(tl_view_get_session(self)->document);
}

static void fill_view(TlEventTab *self)
{
    static const TlJobClass class = {.work = read_rows, .done = show_rows, .clear = clear_rows};
    if (!tl_view_get_trace(self) || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        tl_job_is_running(&self->read))
        return;
    const TlGridPage *page = tl_grid_get_page(self->grid);
    guint in_view = tl_grid_get_rows_in_view(self->grid);
    guint64 top = tl_grid_get_top(self->grid);
    guint64 end = MIN(top + in_view + 1, count_rows(self));
    if (!self->stale && top >= page->first && end <= page->first + page->count)
        return;
    self->stale = FALSE;
    tl_job_start(&self->read, &class, self,
                 rows_new(self, top - MIN(top, SPARE_ROWS), in_view + 2 * SPARE_ROWS));
}

static void reveal(TlEventTab *self, guint64 row, gboolean select)
{
    TlGrid *grid = self->grid;
    if (row < tl_grid_get_top(grid) ||
        row >= tl_grid_get_top(grid) + tl_grid_get_rows_in_view(grid))
        tl_grid_scroll_to(grid, row - MIN(row, select ? CONTEXT_ROWS : 0));
    if (!select || tl_grid_get_cursor(grid) != row)
        tl_grid_set_cursor(grid, select ? row : TL_NO_ROW);
}

static void locate_time(gpointer data, GCancellable *cancellable)
{
    Rows *rows = data;
    g_auto(TlLogReader) reader = {.trace = rows->trace};
    rows->first = tl_log_find(&reader, rows->time);
    if (rows->only_hits)
        rows->first = tl_hits_rank(rows->hits, rows->first);
}

static void show_time(gpointer owner, gpointer data)
{
    const Rows *rows = data;
    TlFocus focus = tl_selection_get_focus(tl_view_get_session(owner)->selection);
    reveal(owner, rows->first, rows->time == focus.time && rows->first < count_rows(owner));
}

static void follow_timeline(TlEventTab *self)
{
    static const TlJobClass class = {.work = locate_time, .done = show_time, .clear = clear_rows};
    const TlSession *session = tl_view_get_session(self);
    if (!tl_view_get_trace(self))
        return;
    tl_job_cancel(&self->locate);
    self->behind = !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (self->behind)
        return;
    TlRange visible = tl_viewport_get_range(session->viewport);
    TlFocus focus = tl_selection_get_focus(session->selection);
    gboolean in_view = tl_range_contains(visible, focus.time);
    const TlHits *hits = listed_hits(self);
    if (in_view && focus.event != TL_NO_EVENT) {
        reveal(self, hits ? tl_hits_rank(hits, focus.event) : focus.event,
               !hits || tl_hits_contains(hits, focus.event));
        return;
    }
    Rows *rows = rows_new(self, 0, 0);
    TlRange selected = tl_selection_get_range(session->selection);
    if (tl_range_length(tl_range_clip(selected, visible)) > 0)
        rows->time = MAX(selected.begin, visible.begin);
    else
        rows->time = in_view ? focus.time : visible.begin;
    tl_job_start(&self->locate, &class, self, rows);
}

static void cancel_jobs(TlEventTab *self)
{
    tl_job_cancel(&self->read);
    tl_job_cancel(&self->locate);
    tl_job_cancel(&self->copy);
}

static void on_list_changed(TlEventTab *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->only_hits),
                           tl_search_get_filter(tl_view_get_session(self)->search) != NULL);
    if (!tl_view_get_trace(self)) {
        cancel_jobs(self);
        tl_grid_set_page(self->grid, (TlGridPage){0});
        drop_page(self);
        return;
    }
    TlGridPage page = *tl_grid_get_page(self->grid);
    page.total = count_rows(self);
    tl_grid_set_page(self->grid, page);
    g_autofree char *count = tl_count_text(page.total);
    g_autofree char *text =
        g_strdup_printf(ngettext("%s event", "%s events", (gulong)page.total), count);
    gtk_label_set_text(self->count_label, text);
    tl_job_cancel(&self->read);
    self->stale = TRUE;
    fill_view(self);
}

static void on_hits_changed(TlEventTab *self)
{
    on_list_changed(self);
    follow_timeline(self);
}

static void on_shown(TlEventTab *self)
{
    if (self->behind)
        follow_timeline(self);
    fill_view(self);
}

static void on_chosen(TlEventTab *self, guint64 row)
{
    tl_job_cancel(&self->locate);
    tl_seeker_go_to_event(tl_view_get_session(self)->seeker,
                          listed_hits(self) ? tl_hits_select(listed_hits(self), row) : row);
}

static void finish_copy(gpointer owner, gpointer data)
{
    tl_tab_put_on_clipboard(owner, ((Rows *)data)->table);
}

static void copy_selection(TlTab *tab)
{
    static const TlJobClass class = {.work = read_rows, .done = finish_copy, .clear = clear_rows};
    TlEventTab *self = TL_EVENT_TAB(tab);
    guint64 first = 0, count = tl_grid_get_page(self->grid)->total;
    tl_grid_get_selection(self->grid, &first, &count);
    if (count > MAX_COPIED_ROWS)
        tl_document_tell(tl_view_get_session(self)->document,
                         _("That is too many events to copy. Export them instead."));
    else
        tl_job_start(&self->copy, &class, self, rows_new(self, first, count));
}

/* The table lists the events of all threads and CPUs, so only the query's range stays. */
static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TlFilter *filter = tl_search_get_filter(tl_view_get_session(tab)->search);
    tl_query_clear(query);
    if (filter && gtk_check_button_get_active(TL_EVENT_TAB(tab)->only_hits))
        query->filter = tl_filter_ref(filter);
    return NULL;
}

static void constructed(GObject *object)
{
    TlEventTab *self = TL_EVENT_TAB(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_event_tab_parent_class)->constructed(object);
    g_autoptr(GMenu) menu = tl_event_menu_new(session);
    tl_tab_set_grid(TL_TAB(self), self->grid, menu);
    tl_view_when_shown(self, G_CALLBACK(on_shown));
    tl_view_follow(self, session->document, "notify::trace", G_CALLBACK(on_list_changed));
    tl_view_follow(self, session->search, "notify::hits", G_CALLBACK(on_hits_changed));
    tl_view_follow(self, session->viewport, "moved", G_CALLBACK(follow_timeline));
    tl_view_follow(self, session->selection, "notify::range", G_CALLBACK(follow_timeline));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(follow_timeline));
    on_hits_changed(self);
}

static void dispose(GObject *object)
{
    cancel_jobs(TL_EVENT_TAB(object));
    G_OBJECT_CLASS(tl_event_tab_parent_class)->dispose(object);
    /* Only now, since the grid borrows it. */
    drop_page(TL_EVENT_TAB(object));
}

static void tl_event_tab_class_init(TlEventTabClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "events";
    tab_class->title = N_("Events");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->copy_selection = copy_selection;
    tab_class->complete_query = complete_query;

    g_type_ensure(TL_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("event-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, grid);
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, only_hits);
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, count_label);
    gtk_widget_class_bind_template_callback(widget_class, fill_view);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_hits_changed);
}

static void tl_event_tab_init(TlEventTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
