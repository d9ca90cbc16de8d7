#include "views/event-tab.h"

#include "query/event-order.h"
#include "views/event-columns.h"
#include "views/event-menu.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { SPARE_ROWS = 40, CONTEXT_ROWS = 2, MAX_COPIED_ROWS = 100000 };

struct _TlEventTab {
    TlTab parent_instance;
    TlGrid *grid;
    GtkCheckButton *only_hits;
    GtkLabel *count_label;
    TlEventColumns *columns, *page_columns;
    const char *sort_name; /* in the filter language, interned; NULL for the order of time */
    TlEventOrder order;    /* it has no positions unless the rows are sorted */
    TlTable *table;
    guint8 *flags;
    gboolean stale;  /* the page belongs to another list */
    gboolean behind; /* the timeline has moved since the table last followed it */
    TlJob read, locate, copy, sort;
};

G_DEFINE_FINAL_TYPE(TlEventTab, tl_event_tab, TL_TYPE_TAB)

static const TlTabChoice choices[] = {{.report = "events"}};

/* Rows of a list of events: all of them, the hits, or those at some positions. */
typedef struct {
    TlTrace *trace;
    TlHits *hits;
    gboolean only_hits;
    GArray *positions; /* or NULL */
    TlEventColumns *columns;
    guint64 first, count;
    gint64 time; /* for a job that looks for @first */
    TlTable *table;
    guint8 *flags;
} Rows;

static TlHits *listed_hits(TlEventTab *self)
{
    return gtk_check_button_get_active(self->only_hits)
               ? tl_search_get_hits(tl_view_get_session(self)->search)
               : NULL;
}

static guint64 count_rows(TlEventTab *self)
{
    if (self->order.positions)
        return self->order.positions->len;
    return listed_hits(self) ? tl_hits_count(listed_hits(self)) : tl_view_get_trace(self)->n_events;
}

static guint64 position_of(const GArray *positions, const TlHits *listed, guint64 row)
{
    return positions ? *TL_AT(positions, guint64, row) : listed ? tl_hits_select(listed, row) : row;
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
        .positions = self->order.positions ? g_array_ref(self->order.positions) : NULL,
        .columns = tl_event_columns_ref(self->columns),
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
    g_clear_pointer(&rows->positions, g_array_unref);
    tl_event_columns_unref(rows->columns);
    g_free(rows->flags);
    tl_trace_unref(rows->trace);
}

static void read_rows(gpointer data, GCancellable *cancellable)
{
    Rows *rows = data;
    g_auto(TlLogReader) reader = {.trace = rows->trace};
    rows->table = tl_event_columns_new_table(rows->columns);
    rows->flags = g_new0(guint8, rows->count + 1);
    for (guint64 i = 0; i < rows->count && !g_cancellable_is_cancelled(cancellable); i++) {
        guint64 position =
            position_of(rows->positions, rows->only_hits ? rows->hits : NULL, rows->first + i);
        const TlEvent *event = tl_log_event(&reader, position);
        if (!event)
            break;
        tl_event_columns_add_row(rows->columns, rows->table, rows->trace, event,
                                 tl_batch_payload(&reader.batch, event));
        rows->flags[i] = rows->hits && tl_hits_contains(rows->hits, position) ? TL_GRID_HIT : 0;
    }
}

static void drop_page(TlEventTab *self)
{
    g_clear_pointer(&self->table, tl_table_free);
    g_clear_pointer(&self->flags, g_free);
    g_clear_pointer(&self->page_columns, tl_event_columns_unref);
}

static void fill_view(TlEventTab *self);

static void show_rows(gpointer owner, gpointer data)
{
    TlEventTab *self = owner;
    Rows *rows = data;
    drop_page(self);
    self->table = g_steal_pointer(&rows->table);
    self->flags = g_steal_pointer(&rows->flags);
    self->page_columns = tl_event_columns_ref(rows->columns);
    tl_grid_set_sort(self->grid, tl_event_columns_find(rows->columns, self->sort_name),
                     tl_grid_get_descending(self->grid));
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
    /* Rows that are not in order of time stay where the user scrolled them. */
    if (!tl_view_get_trace(self) || self->sort_name)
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
    tl_job_cancel(&self->sort);
}

static void forget_order(TlEventTab *self)
{
    g_clear_pointer(&self->order.positions, g_array_unref);
}

static char *describe_count(TlEventTab *self)
{
    g_autofree char *count = tl_count_text(count_rows(self));
    g_autofree char *total = tl_count_text(self->order.total);
    if (tl_job_is_running(&self->sort))
        return g_strdup(_("Sorting…"));
    if (self->order.positions && self->order.total > count_rows(self))
        return g_strdup_printf(_("The first %s of %s events"), count, total);
    return g_strdup_printf(ngettext("%s event", "%s events", (gulong)count_rows(self)), count);
}

static void on_list_changed(TlEventTab *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->only_hits),
                           tl_search_get_filter(tl_view_get_session(self)->search) != NULL);
    if (!tl_view_get_trace(self)) {
        cancel_jobs(self);
        tl_grid_set_page(self->grid, (TlGridPage){0});
        drop_page(self);
        forget_order(self);
        self->sort_name = NULL;
        return;
    }
    TlGridPage page = *tl_grid_get_page(self->grid);
    page.total = count_rows(self);
    tl_grid_set_page(self->grid, page);
    g_autofree char *text = describe_count(self);
    gtk_label_set_text(self->count_label, text);
    tl_job_cancel(&self->read);
    self->stale = TRUE;
    fill_view(self);
}

typedef struct {
    TlTrace *trace;
    TlHits *hits; /* or NULL for all events */
    const char *name;
    gboolean descending;
    TlEventOrder order;
} Sorting;

static void sort_events(gpointer data, GCancellable *cancellable)
{
    Sorting *sorting = data;
    sorting->order = tl_events_sort(sorting->trace, sorting->hits, sorting->name,
                                    sorting->descending, cancellable);
}

static void show_order(gpointer owner, gpointer data)
{
    TlEventTab *self = owner;
    Sorting *sorting = data;
    forget_order(self);
    self->order = sorting->order;
    sorting->order.positions = NULL;
    tl_grid_set_cursor(self->grid, TL_NO_ROW);
    tl_grid_scroll_to(self->grid, 0);
    on_list_changed(self);
}

static void clear_sorting(gpointer data)
{
    Sorting *sorting = data;
    g_clear_pointer(&sorting->order.positions, g_array_unref);
    g_clear_pointer(&sorting->hits, tl_hits_unref);
    tl_trace_unref(sorting->trace);
}

static void list_anew(TlEventTab *self)
{
    static const TlJobClass class = {
        .work = sort_events, .done = show_order, .clear = clear_sorting};
    if (self->sort_name && tl_view_get_trace(self)) {
        Sorting *sorting = g_new(Sorting, 1);
        *sorting = (Sorting){.trace = tl_trace_ref(tl_view_get_trace(self)),
                             .hits = listed_hits(self) ? tl_hits_ref(listed_hits(self)) : NULL,
                             .name = self->sort_name,
                             .descending = tl_grid_get_descending(self->grid)};
        tl_job_cancel(&self->locate);
        tl_job_start(&self->sort, &class, self, sorting);
    } else {
        tl_job_cancel(&self->sort);
        forget_order(self);
    }
    on_list_changed(self);
    follow_timeline(self);
}

/* A click on Time goes back to the order in which the table follows the timeline. */
static void on_sort(TlEventTab *self, guint column)
{
    const char *name = g_intern_string(tl_event_columns_name(self->page_columns, column));
    if (!name) {
        tl_document_tell(tl_view_get_session(self)->document,
                         _("To sort by a field, right-click an event and choose Show as Column."));
        return;
    }
    gboolean descending = name != self->sort_name || !tl_grid_get_descending(self->grid);
    self->sort_name = g_str_equal(name, "time") ? NULL : name;
    tl_grid_set_sort(self->grid, self->sort_name ? (int)column : -1, descending);
    list_anew(self);
}

void tl_event_tab_toggle_column(TlEventTab *self, const char *field)
{
    TlEventColumns *columns = tl_event_columns_toggle(self->columns, field);
    tl_event_columns_unref(self->columns);
    self->columns = columns;
    if (self->sort_name && tl_event_columns_find(columns, self->sort_name) < 0) {
        self->sort_name = NULL;
        list_anew(self);
    }
    on_list_changed(self);
}

/* The filter box is a second entry for the search. */
static void filter(TlTab *tab, const char *text)
{
    TlSearch *search = tl_view_get_session(tab)->search;
    if (!g_str_equal(text, tl_search_get_text(search) ?: ""))
        tl_search_set_text(search, text);
}

static void show_search_text(TlEventTab *self)
{
    tl_tab_set_filter(TL_TAB(self), tl_search_get_text(tl_view_get_session(self)->search) ?: "");
}

static char *filter_for_cell(TlTab *tab, const char *text, guint index, guint column)
{
    TlEventTab *self = TL_EVENT_TAB(tab);
    g_autofree char *term = tl_event_columns_filter(self->page_columns, self->table, index, column);
    if (!tl_search_get_filter(tl_view_get_session(tab)->search))
        return g_steal_pointer(&term);
    gboolean has_choice = strstr(text, "or") || strstr(text, "||");
    return g_strdup_printf(has_choice ? "(%s) and %s" : "%s and %s", text, term);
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
                          position_of(self->order.positions, listed_hits(self), row));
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
    tl_view_follow(self, session->search, "notify::hits", G_CALLBACK(list_anew));
    tl_view_follow(self, session->viewport, "moved", G_CALLBACK(follow_timeline));
    tl_view_follow(self, session->selection, "notify::range", G_CALLBACK(follow_timeline));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(follow_timeline));
    tl_view_follow(self, session->search, "notify::text", G_CALLBACK(show_search_text));
    show_search_text(self);
    list_anew(self);
}

static void dispose(GObject *object)
{
    cancel_jobs(TL_EVENT_TAB(object));
    G_OBJECT_CLASS(tl_event_tab_parent_class)->dispose(object);
    /* Only now, since the grid borrows it. */
    drop_page(TL_EVENT_TAB(object));
    forget_order(TL_EVENT_TAB(object));
    g_clear_pointer(&TL_EVENT_TAB(object)->columns, tl_event_columns_unref);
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
    tab_class->filter = filter;
    tab_class->filter_for_cell = filter_for_cell;
    tab_class->complete_query = complete_query;

    g_type_ensure(TL_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("event-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, grid);
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, only_hits);
    gtk_widget_class_bind_template_child(widget_class, TlEventTab, count_label);
    gtk_widget_class_bind_template_callback(widget_class, fill_view);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_sort);
    gtk_widget_class_bind_template_callback(widget_class, list_anew);
}

static void tl_event_tab_init(TlEventTab *self)
{
    self->columns = tl_event_columns_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
