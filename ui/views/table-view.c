#include "views/table-view.h"

#include "export/export.h"
#include "report/list.h"
#include "session/navigate.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

GArray *tl_table_view_sort(const TlTable *table, int column, gboolean descending)
{
    if (column >= 0)
        return tl_table_sorted_rows(table, (guint)column, descending);
    GArray *rows = TL_ARRAY_NEW(guint32);
    for (guint32 row = 0; row < table->rows->len; row++)
        g_array_append_val(rows, row);
    return rows;
}

int tl_table_view_cursor(const TlTableView *view)
{
    return tl_grid_page_index(tl_grid_get_page(view->tab.grid), tl_grid_get_cursor(view->tab.grid));
}

static TlRow cursor_row(const TlTableView *view)
{
    int row = tl_table_view_cursor(view);
    return row < 0 ? (TlRow){0} : *tl_table_row(view->table, (guint)row);
}

/* Rows without a key are known by their thread and time. */
static gboolean is_same_row(const TlRow *a, const TlRow *b)
{
    return a->key == b->key && a->process == b->process &&
           (a->key || (a->thread && a->thread == b->thread && a->when.begin == b->when.begin));
}

/* Lists the rows that are not folded away, and selects the one that is the same as @selected. */
static void lay_out(TlTableView *view, TlRow selected)
{
    const TlTable *table = view->table;
    guint64 cursor = TL_NO_ROW;
    guint32 hidden_below = G_MAXUINT32;
    g_array_set_size(view->shown, 0);
    TL_FOREACH (guint32, index, view->sorted) {
        const TlRow *row = tl_table_row(table, *index);
        if (row->depth > hidden_below)
            continue;
        gboolean is_parent = *index + 1 < table->rows->len && row[1].depth > row->depth;
        gboolean unfolded = g_hash_table_contains(view->toggled, &row->key) != view->unfolded;
        view->flags[*index] = !is_parent ? 0 : unfolded ? TL_GRID_UNFOLDED : TL_GRID_FOLDED;
        hidden_below = unfolded ? G_MAXUINT32 : row->depth;
        if (cursor == TL_NO_ROW && is_same_row(row, &selected))
            cursor = view->shown->len;
        g_array_append_val(view->shown, *index);
    }
    tl_grid_set_cursor(view->tab.grid, cursor);
    tl_grid_set_page(view->tab.grid,
                     (TlGridPage){table, TL_AT(view->shown, guint32, 0), view->flags, 0,
                                  view->shown->len, view->shown->len, view->hidden});
}

void tl_table_view_select(TlTableView *view, const TlRow *row)
{
    TlGrid *grid = view->tab.grid;
    lay_out(view, *row);
    if (tl_grid_get_cursor(grid) == TL_NO_ROW && view->shown->len > 0)
        tl_grid_set_cursor(grid, 0);
    if (tl_grid_get_cursor(grid) != TL_NO_ROW &&
        tl_grid_get_cursor(grid) - tl_grid_get_top(grid) >= tl_grid_get_rows_in_view(grid))
        tl_grid_scroll_to(grid, tl_grid_get_cursor(grid) - MIN(tl_grid_get_cursor(grid),
                                                               tl_grid_get_rows_in_view(grid) / 2));
}

void tl_table_view_unfold_first(TlTableView *view)
{
    enum { LEVELS = 12, LEAST_FRACTION = 5 };
    int column = tl_grid_get_sort_column(view->tab.grid);
    if (column < 0 || !tl_column_is_amount(view->table->columns[column].type))
        return;
    const guint32 *sorted = TL_AT(view->sorted, guint32, 0);
    for (guint i = 0; i < MIN(view->sorted->len, LEVELS); i++) {
        const TlRow *row = tl_table_row(view->table, sorted[i]);
        if (row->depth != i ||
            tl_table_cells(view->table, sorted[i])[column].number <
                tl_table_cells(view->table, sorted[0])[column].number / LEAST_FRACTION)
            break;
        g_hash_table_add(view->toggled, g_memdup2(&row->key, sizeof row->key));
    }
    lay_out(view, cursor_row(view));
}

void tl_table_view_say(TlTableView *view, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    gboolean empty =
        gtk_widget_get_visible(view->body) && tl_grid_get_page(view->tab.grid)->total == 0;
    GtkWidget *label = empty ? view->placeholder : view->note;
    gtk_label_set_text(GTK_LABEL(label), valid);
    gtk_widget_set_tooltip_text(label, valid);
    gtk_widget_set_visible(label, text != NULL);
    gtk_widget_hide(empty ? view->note : view->placeholder);
}

void tl_table_view_say_error(TlTableView *view, const GError *error)
{
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        tl_table_view_say(view, error->message);
        return;
    }
    const char *sentence = _("The analysis was cancelled.");
    g_autofree char *offer =
        g_markup_printf_escaped("%s <a href=\"\">%s</a>", sentence, _("Try again"));
    tl_table_view_say(view, sentence);
    gtk_label_set_markup(GTK_LABEL(view->placeholder), offer);
    gtk_label_set_markup(GTK_LABEL(view->note), offer);
}

static gboolean try_again(GtkWidget *label)
{
    return gtk_widget_activate_action(label, "win.retry-analysis", NULL);
}

static void drop_table(TlTableView *view)
{
    g_clear_pointer(&view->table, tl_table_free);
    g_clear_pointer(&view->sorted, g_array_unref);
    g_clear_pointer(&view->flags, g_free);
}

/* A bit for each column after the first that has no known cell; none if there are no rows. */
static guint32 find_empty_columns(const TlTable *table)
{
    guint32 empty = 0;
    for (guint column = 1; column < MIN(table->n_columns, TL_GRID_MAX_COLUMNS); column++) {
        guint row = 0;
        while (row < table->rows->len &&
               !tl_cell_is_known(table->columns[column].type, tl_table_cells(table, row)[column]))
            row++;
        empty |= (guint32)(row > 0 && row == table->rows->len) << column;
    }
    return empty;
}

void tl_table_view_show(TlTableView *view, TlTable *table, GArray *sorted)
{
    TlGrid *grid = view->tab.grid;
    TlRow selected = cursor_row(view);
    drop_table(view);
    view->table = table;
    const char *preface = table ? table->preface : NULL;
    gtk_label_set_text(GTK_LABEL(view->preface), preface ? preface : "");
    gtk_widget_set_visible(view->preface, preface != NULL);
    if (!table) {
        tl_grid_set_page(grid, (TlGridPage){0});
        tl_table_view_say(view, NULL);
        return;
    }
    view->sorted = sorted ? sorted
                          : tl_table_view_sort(table, tl_grid_get_sort_column(grid),
                                               tl_grid_get_descending(grid));
    view->flags = g_new0(guint8, table->rows->len + 1);
    view->hidden = view->hides_empty_columns ? find_empty_columns(table) : 0;
    lay_out(view, selected);
    /* Where events are missing, an empty table does not show that all is well. */
    g_autofree char *emptiness = g_strjoin(
        "\n", table->note_warns ? _("Nothing to list.") : view->when_empty, table->note, NULL);
    tl_table_view_say(view, table->rows->len > 0 ? table->note : emptiness);
}

static void on_sort(gpointer owner, guint column)
{
    TlTableView *view = owner;
    TlGrid *grid = view->tab.grid;
    TlColumnType type = view->table->columns[column].type;
    tl_grid_set_sort(grid, (int)column,
                     tl_grid_get_sort_column(grid) == (int)column ? !tl_grid_get_descending(grid)
                                                                  : tl_column_is_amount(type));
    g_array_unref(view->sorted);
    view->sorted = tl_table_view_sort(view->table, tl_grid_get_sort_column(grid),
                                      tl_grid_get_descending(grid));
    lay_out(view, cursor_row(view));
    tl_grid_scroll_to(grid, 0);
}

static const TlRow *shown_row(const TlTableView *view, guint64 row)
{
    return tl_table_row(view->table, *TL_AT(view->shown, guint32, row));
}

static void on_fold(gpointer owner, guint64 row)
{
    TlTableView *view = owner;
    guint64 key = shown_row(view, row)->key;
    if (!g_hash_table_remove(view->toggled, &key))
        g_hash_table_add(view->toggled, g_memdup2(&key, sizeof key));
    lay_out(view, *shown_row(view, row));
}

static void fold_all(TlTab *tab, gboolean fold)
{
    TlTableView *view = (TlTableView *)tab;
    view->unfolded = !fold;
    g_hash_table_remove_all(view->toggled);
    if (view->table)
        lay_out(view, cursor_row(view));
}

/* A finding's text is too long for its cell, and says what to do. */
static void spell_out(TlTableView *view, guint index)
{
    static const char *const prose[] = {"message", "advice"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(prose); i++) {
        int column = tl_table_find_column(view->table, prose[i]);
        const char *part = column < 0 ? NULL : tl_table_cells(view->table, index)[column].text;
        if (part)
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", part);
    }
    if (text->len)
        tl_table_view_say(view, text->str);
}

static void on_chosen(gpointer owner, guint64 number)
{
    TlTableView *view = owner;
    TlSession *session = view->session;
    if (view->chosen) {
        view->chosen(view, *TL_AT(view->shown, guint32, number));
        return;
    }
    TlRow row = *shown_row(view, number);
    spell_out(view, *TL_AT(view->shown, guint32, number));
    guint32 thread = row.thread
                         ? row.thread
                         : tl_trace_process(tl_session_get_trace(session), row.process)->leader;
    TlFocus focus = {tl_selection_get_focus(session->selection).time,
                     thread >= TL_FIRST_TASK ? thread : TL_NOBODY,
                     thread >= TL_FIRST_TASK ? -1 : row.lane, TL_NO_EVENT};
    if (!focus.thread && row.when.begin != TL_UNKNOWN) {
        tl_navigate_to(session, row.when, TL_NOBODY);
        focus.time = tl_selection_get_focus(session->selection).time;
    }
    if (!tl_range_contains(tl_viewport_get_range(session->viewport), focus.time))
        focus.time = TL_UNKNOWN;
    if (focus.thread || focus.lane >= 0)
        tl_selection_set_focus(session->selection, focus);
}

static void on_activated(gpointer owner, guint64 row)
{
    TlTableView *view = owner;
    if (view->activated)
        view->activated(view, *TL_AT(view->shown, guint32, row));
    else if (shown_row(view, row)->when.begin != TL_UNKNOWN)
        tl_navigate_to(view->session, shown_row(view, row)->when,
                       tl_selection_get_focus(view->session->selection).thread);
}

static TlTable *copy_rows(TlTab *tab, guint64 first, guint64 count)
{
    TlTableView *view = (TlTableView *)tab;
    return view->table
               ? tl_table_select(view->table, TL_AT(view->shown, guint32, first), (guint)count)
               : NULL;
}

static void copy_selection(TlTab *tab)
{
    guint64 first = 0, count = 0;
    g_autoptr(TlTable) rows = tl_grid_get_selection(tab->grid, &first, &count)
                                  ? copy_rows(tab, first, count)
                                  : copy_rows(tab, 0, tl_grid_get_page(tab->grid)->total);
    if (rows)
        tl_tab_copy_table(tab, rows);
}

TlGrid *tl_tab_grid_new(TlSession *session, const char *id, const char *title)
{
    TlGrid *grid = g_object_new(TL_TYPE_GRID, "name", id, "title", title, NULL);
    g_object_bind_property(session->look, "all-columns", grid, "all-columns",
                           G_BINDING_SYNC_CREATE);
    return grid;
}

void tl_tab_grab_focus(TlTab *tab)
{
    gtk_widget_grab_focus(tab->focus ? tab->focus : GTK_WIDGET(tab->grid));
}

void tl_tab_copy_table(TlTab *tab, const TlTable *table)
{
    g_autofree char *text = tl_export_table_text(TL_EXPORT_TSV, table, "");
    gdk_clipboard_set_text(gtk_widget_get_clipboard(tab->widget), text);
    tl_document_tell(tab->session->document,
                     ngettext("Copied %u row", "Copied %u rows", table->rows->len),
                     table->rows->len);
}

GMenu *tl_tab_menu_new(void)
{
    static const TlMenuItem items[] = {
        {N_("Copy Rows"), "win.copy", "<Control>c"},
        {N_("Copy Table"), "win.copy-table", "<Control><Shift>c"},
        {N_("Export Table…"), "win.export::csv", "<Control>e"},
        {0},
        {N_("Unfold All"), "win.unfold-table", "asterisk"},
        {N_("Fold All"), "win.fold-table"},
        {N_("All Columns"), "win.all-columns"},
    };
    return tl_menu_new(items, G_N_ELEMENTS(items));
}

void tl_table_view_choose(TlTableView *view, const TlTabChoice *choice)
{
    TlGrid *grid = view->tab.grid;
    tl_table_view_show(view, NULL, NULL);
    view->tab.report = tl_report_named(choice->report);
    tl_grid_set_sort(grid, -1, TRUE);
    for (guint column = 0; column < view->tab.report->n_columns; column++)
        if (g_strcmp0(view->tab.report->columns[column].name, choice->sort) == 0)
            tl_grid_set_sort(grid, (int)column, TRUE);
}

void tl_table_view_name_range(TlTableView *view)
{
    gint64 length = tl_range_length(tl_selection_get_range(view->session->selection));
    g_autofree char *range = length > 0
                                 ? g_strdup_printf(_("Selected %s"), tl_duration_text(length).text)
                                 : g_strdup(_("Whole trace"));
    gtk_label_set_text(GTK_LABEL(view->range_label), view->tab.follows_selection ? range : "");
}

void tl_table_view_add_choices(TlTableView *view, const TlTabKind *kind, GCallback on_choice,
                               gpointer data)
{
    view->tab.follows_selection = kind->follows_selection;
    view->range_label = tl_label_new(NULL, "dim-label");
    gtk_box_append(GTK_BOX(view->tab.tools), view->range_label);
    if (!kind->choices[1].report)
        return;
    const char *titles[TL_MAX_TAB_CHOICES + 1] = {0};
    for (guint i = 0; kind->choices[i].report; i++)
        titles[i] = _(kind->choices[i].title);
    view->tab.chooser = tl_drop_down_new(_("Choose the table"), titles, on_choice, data);
    gtk_box_append(GTK_BOX(view->tab.tools), view->tab.chooser);
}

static void clear_view(gpointer data)
{
    TlTableView *view = data;
    drop_table(view);
    g_array_unref(view->shown);
    g_hash_table_unref(view->toggled);
}

TlTableView *tl_table_view_new(TlSession *session, const char *id, const char *name)
{
    TlTableView *view = g_malloc0(sizeof *view);
    TlGrid *grid = tl_tab_grid_new(session, id, name);
    g_signal_connect_swapped(grid, "chosen", G_CALLBACK(on_chosen), view);
    g_signal_connect_swapped(grid, "activated", G_CALLBACK(on_activated), view);
    g_signal_connect_swapped(grid, "fold", G_CALLBACK(on_fold), view);
    g_signal_connect_swapped(grid, "sort", G_CALLBACK(on_sort), view);
    GtkWidget *preface = tl_paragraph_new(NULL, "preface");
    g_object_set(preface, "visible", FALSE, "selectable", TRUE, "focusable", FALSE, NULL);
    GtkWidget *note = tl_paragraph_new(NULL, "note");
    g_object_set(note, "visible", FALSE, "selectable", TRUE, "focusable", FALSE, "lines", 3,
                 "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *paned = g_object_new(GTK_TYPE_PANED, "start-child", GTK_WIDGET(grid),
                                    "resize-end-child", FALSE, "shrink-start-child", FALSE,
                                    "shrink-end-child", FALSE, "wide-handle", TRUE, NULL);
    GtkWidget *placeholder = tl_paragraph_new(NULL, "empty-table");
    g_object_set(placeholder, "visible", FALSE, "selectable", TRUE, "focusable", FALSE, "halign",
                 GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "max-width-chars", 110, NULL);
    GtkWidget *body =
        g_object_new(GTK_TYPE_OVERLAY, "child", paned, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(body), placeholder);
    g_signal_connect(placeholder, "activate-link", G_CALLBACK(try_again), NULL);
    g_signal_connect(note, "activate-link", G_CALLBACK(try_again), NULL);
    *view = (TlTableView){
        .tab = {tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, preface, body, note, NULL),
                tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL, NULL), grid, NULL, copy_rows,
                copy_selection, fold_all, .session = session},
        .session = session,
        .body = body,
        .paned = paned,
        .when_empty = _("Nothing to list."),
        .preface = preface,
        .note = note,
        .placeholder = placeholder,
        .shown = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1),
        .toggled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    tl_widget_add_context_menu(GTK_WIDGET(grid), tl_tab_menu_new());
    tl_widget_own(view->tab.widget, session, view, clear_view);
    return view;
}
