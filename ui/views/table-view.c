#include "views/table-view.h"

#include "export/export.h"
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
    return tl_grid_table_row(view->tab.grid, view->tab.grid->cursor);
}

static guint64 cursor_key(const TlTableView *view)
{
    int row = tl_table_view_cursor(view);
    return row < 0 ? 0 : tl_table_row(view->table, (guint)row)->key;
}

/* Lists the rows that are not folded away, and selects the one with @key. */
static void lay_out(TlTableView *view, guint64 key)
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
        if (key && row->key == key && cursor == TL_NO_ROW)
            cursor = view->shown->len;
        g_array_append_val(view->shown, *index);
    }
    tl_grid_set_cursor(view->tab.grid, cursor);
    tl_grid_set_page(view->tab.grid,
                     (TlGridPage){table, TL_AT(view->shown, guint32, 0), view->flags, 0,
                                  view->shown->len, view->shown->len});
}

void tl_table_view_say(TlTableView *view, const char *text)
{
    gtk_label_set_text(GTK_LABEL(view->note), text ? text : "");
    gtk_widget_set_tooltip_text(view->note, text);
    gtk_widget_set_visible(view->note, text != NULL);
}

static void drop_table(TlTableView *view)
{
    g_clear_pointer(&view->table, tl_table_free);
    g_clear_pointer(&view->sorted, g_array_unref);
    g_clear_pointer(&view->flags, g_free);
}

void tl_table_view_show(TlTableView *view, TlTable *table, GArray *sorted)
{
    TlGrid *grid = view->tab.grid;
    guint64 key = cursor_key(view);
    drop_table(view);
    view->table = table;
    if (!table) {
        tl_grid_set_page(grid, (TlGridPage){0});
        tl_table_view_say(view, NULL);
        return;
    }
    view->sorted = sorted ? sorted : tl_table_view_sort(table, grid->sort_column, grid->descending);
    view->flags = g_new0(guint8, table->rows->len + 1);
    lay_out(view, key);
    tl_table_view_say(view, table->note            ? table->note
                            : table->rows->len > 0 ? NULL
                                                   : view->when_empty);
}

static void on_sort(gpointer owner, guint column)
{
    TlTableView *view = owner;
    TlGrid *grid = view->tab.grid;
    TlColumnType type = view->table->columns[column].type;
    grid->descending = grid->sort_column == (int)column
                           ? !grid->descending
                           : type == TL_COLUMN_COUNT || type == TL_COLUMN_DURATION;
    grid->sort_column = (int)column;
    g_array_unref(view->sorted);
    view->sorted = tl_table_view_sort(view->table, grid->sort_column, grid->descending);
    lay_out(view, cursor_key(view));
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
    lay_out(view, key);
}

static void fold_all(TlTab *tab, gboolean fold)
{
    TlTableView *view = (TlTableView *)tab;
    view->unfolded = !fold;
    g_hash_table_remove_all(view->toggled);
    if (view->table)
        lay_out(view, cursor_key(view));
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
    TlRow row = *shown_row(view, number);
    spell_out(view, *TL_AT(view->shown, guint32, number));
    guint32 thread =
        row.thread ? row.thread : tl_trace_process(session->trace, row.process)->leader;
    TlFocus focus = {session->focus.time, thread >= TL_FIRST_TASK ? thread : TL_NOBODY,
                     thread >= TL_FIRST_TASK ? -1 : row.lane, TL_NO_EVENT};
    if (!focus.thread && row.when.begin != TL_UNKNOWN) {
        tl_navigate_to(session, row.when, TL_NOBODY);
        focus.time = session->focus.time;
    }
    if (!tl_range_contains(session->visible, focus.time))
        focus.time = TL_UNKNOWN;
    if (focus.thread || focus.lane >= 0)
        tl_session_focus(session, focus);
}

static void on_activated(gpointer owner, guint64 row)
{
    TlTableView *view = owner;
    if (view->activated)
        view->activated(view, *TL_AT(view->shown, guint32, row));
    else if (shown_row(view, row)->when.begin != TL_UNKNOWN)
        tl_navigate_to(view->session, shown_row(view, row)->when, view->session->focus.thread);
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
    g_autoptr(TlTable) rows = tl_grid_selection(tab->grid, &first, &count)
                                  ? copy_rows(tab, first, count)
                                  : copy_rows(tab, 0, tab->grid->page.total);
    if (rows)
        tl_tab_copy_table(tab, rows);
}

void tl_tab_copy_table(TlTab *tab, const TlTable *table)
{
    g_autofree char *text = tl_export_table_text(TL_EXPORT_TSV, table, "");
    gdk_clipboard_set_text(gtk_widget_get_clipboard(tab->widget), text);
    tl_session_tell(tab->grid->session,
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

static void clear_view(gpointer data)
{
    TlTableView *view = data;
    drop_table(view);
    g_array_unref(view->shown);
    g_hash_table_unref(view->toggled);
}

TlTableView *tl_table_view_new(TlSession *session, const char *id, const char *name)
{
    static const TlGridClass class = {NULL, on_chosen, on_activated, on_fold, on_sort};
    TlTableView *view = tl_session_new_part(session, sizeof *view, clear_view);
    TlGrid *grid = tl_grid_new(session, &class, view, id, name);
    GtkWidget *note = tl_paragraph_new(NULL, "note");
    g_object_set(note, "visible", FALSE, "selectable", TRUE, "focusable", FALSE, "lines", 3,
                 "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    *view = (TlTableView){
        .tab = {tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, grid->widget, note, NULL),
                tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL, NULL), grid, NULL, copy_rows,
                copy_selection, fold_all},
        .session = session,
        .when_empty = _("Nothing to list."),
        .note = note,
        .shown = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1),
        .toggled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    tl_widget_add_context_menu(grid->area, tl_tab_menu_new());
    return view;
}
