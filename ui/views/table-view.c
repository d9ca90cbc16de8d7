#include "views/table-view.h"

#include "report/row-filter.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlTableView {
    GtkBox parent_instance;
    GtkWidget *preface, *body, *placeholder, *note;
    GtkPaned *paned;
    TlGrid *grid;
    char *when_empty; /* or NULL for the usual words */
    gboolean hides_empty_columns, covers_selection;

    TlTable *table;         /* or NULL */
    GArray *sorted, *shown; /* indexes into @table; the second leaves out what is folded away */
    guint8 *flags;          /* TlGridFlags by index into @table */
    guint32 hidden;         /* a bit for each column */
    gboolean unfolded;      /* the state of the rows that are not in @toggled */
    GHashTable *toggled;    /* keys of rows */
    char *filter;           /* or NULL */
    guint8 *verdicts;       /* TlRowVerdict by index into @table; NULL if all are kept */
    gint64 full_bars[TL_GRID_MAX_COLUMNS];
};

enum {
    PROP_WHEN_EMPTY = 1,
    PROP_COVERS_SELECTION,
    PROP_HIDES_EMPTY_COLUMNS,
    PROP_SIDE,
    PROP_GRID_VISIBLE,
    N_PROPERTIES
};
enum { CHOSEN, ACTIVATED, N_SIGNALS };

static GParamSpec *properties[N_PROPERTIES];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(TlTableView, tl_table_view, GTK_TYPE_BOX)

TlGrid *tl_table_view_get_grid(TlTableView *self)
{
    return self->grid;
}

const TlTable *tl_table_view_get_table(TlTableView *self)
{
    return self->table;
}

GArray *tl_table_view_sort(const TlTable *table, int column, gboolean descending)
{
    if (column >= 0)
        return tl_table_sorted_rows(table, (guint)column, descending);
    GArray *rows = TL_ARRAY_NEW(guint32);
    for (guint32 row = 0; row < table->rows->len; row++)
        g_array_append_val(rows, row);
    return rows;
}

int tl_table_view_cursor(TlTableView *self)
{
    return tl_grid_page_index(tl_grid_get_page(self->grid), tl_grid_get_cursor(self->grid));
}

static TlRow cursor_row(TlTableView *self)
{
    int row = tl_table_view_cursor(self);
    return row < 0 ? (TlRow){0} : *tl_table_row(self->table, (guint)row);
}

/* Rows without a key are known by their thread and time. */
static gboolean is_same_row(const TlRow *a, const TlRow *b)
{
    return a->key == b->key && a->process == b->process &&
           (a->key || (a->thread == b->thread && a->when.begin == b->when.begin &&
                       (a->thread || tl_range_length(a->when) > 0)));
}

/* Lists the rows that are not folded away, and selects the one that is the same as @selected. */
static void lay_out(TlTableView *self, TlRow selected)
{
    const TlTable *table = self->table;
    guint64 cursor = TL_NO_ROW;
    guint32 hidden_below = G_MAXUINT32;
    g_array_set_size(self->shown, 0);
    TL_FOREACH (guint32, index, self->sorted) {
        const TlRow *row = tl_table_row(table, *index);
        TlRowVerdict verdict = self->verdicts ? self->verdicts[*index] : TL_ROW_KEPT;
        if (row->depth > hidden_below || verdict == TL_ROW_LEFT_OUT)
            continue;
        gboolean is_parent = *index + 1 < table->rows->len && row[1].depth > row->depth;
        gboolean unfolded = verdict == TL_ROW_ON_WAY ||
                            g_hash_table_contains(self->toggled, &row->key) != self->unfolded;
        self->flags[*index] = !is_parent ? 0 : unfolded ? TL_GRID_UNFOLDED : TL_GRID_FOLDED;
        hidden_below = unfolded ? G_MAXUINT32 : row->depth;
        if (cursor == TL_NO_ROW && is_same_row(row, &selected))
            cursor = self->shown->len;
        g_array_append_val(self->shown, *index);
    }
    tl_grid_set_cursor(self->grid, cursor);
    tl_grid_set_page(self->grid, (TlGridPage){.table = table,
                                              .order = TL_AT(self->shown, guint32, 0),
                                              .flags = self->flags,
                                              .total = self->shown->len,
                                              .count = self->shown->len,
                                              .hidden = self->hidden,
                                              .full_bars = self->full_bars});
}

void tl_table_view_select(TlTableView *self, const TlRow *row)
{
    TlGrid *grid = self->grid;
    lay_out(self, *row);
    if (tl_grid_get_cursor(grid) == TL_NO_ROW && self->shown->len > 0)
        tl_grid_set_cursor(grid, 0);
    guint64 cursor = tl_grid_get_cursor(grid);
    guint in_view = tl_grid_get_rows_in_view(grid);
    if (cursor != TL_NO_ROW && cursor - tl_grid_get_top(grid) >= in_view)
        tl_grid_scroll_to(grid, cursor - MIN(cursor, in_view / 2));
}

void tl_table_view_unfold_first(TlTableView *self)
{
    enum { LEVELS = 12, LEAST_FRACTION = 5 };
    int column = tl_grid_get_sort_column(self->grid);
    if (column < 0 || !tl_column_is_amount(self->table->columns[column].type))
        return;
    const guint32 *sorted = TL_AT(self->sorted, guint32, 0);
    for (guint i = 0; i < MIN(self->sorted->len, LEVELS); i++) {
        const TlRow *row = tl_table_row(self->table, sorted[i]);
        if (row->depth != i ||
            tl_table_cells(self->table, sorted[i])[column].number <
                tl_table_cells(self->table, sorted[0])[column].number / LEAST_FRACTION)
            break;
        g_hash_table_add(self->toggled, g_memdup2(&row->key, sizeof row->key));
    }
    lay_out(self, cursor_row(self));
}

void tl_table_view_say(TlTableView *self, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    gboolean empty = gtk_widget_get_visible(self->body) && tl_grid_get_page(self->grid)->total == 0;
    GtkWidget *label = empty ? self->placeholder : self->note;
    gtk_label_set_text(GTK_LABEL(label), valid);
    gtk_widget_set_tooltip_text(label, valid);
    gtk_widget_set_visible(label, text != NULL);
    gtk_widget_set_visible(empty ? self->note : self->placeholder, FALSE);
}

void tl_table_view_say_error(TlTableView *self, const GError *error)
{
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        tl_table_view_say(self, error->message);
        return;
    }
    const char *sentence = _("The analysis was cancelled.");
    g_autofree char *offer =
        g_markup_printf_escaped("%s <a href=\"\">%s</a>", sentence, _("Try again"));
    tl_table_view_say(self, sentence);
    gtk_label_set_markup(GTK_LABEL(self->placeholder), offer);
    gtk_label_set_markup(GTK_LABEL(self->note), offer);
}

static gboolean try_again(GtkWidget *label)
{
    return gtk_widget_activate_action(label, "win.retry-analysis", NULL);
}

static void drop_table(TlTableView *self)
{
    g_clear_pointer(&self->table, tl_table_free);
    g_clear_pointer(&self->sorted, g_array_unref);
    g_clear_pointer(&self->flags, g_free);
    g_clear_pointer(&self->verdicts, g_free);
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

/* Shares have bars, and so has the amount that the rows are ranked by. */
static void measure_bars(TlTableView *self)
{
    enum { WHOLE = 1000000 };
    const TlTable *table = self->table;
    for (guint column = 0; column < MIN(table->n_columns, TL_GRID_MAX_COLUMNS); column++) {
        TlColumnType type = table->columns[column].type;
        gint64 *full = &self->full_bars[column];
        *full = type == TL_COLUMN_PERCENT ? WHOLE : 0;
        int sorted = tl_grid_get_sort_column(self->grid);
        gboolean ranks = sorted < 0 ? table->columns[column].is_cost : sorted == (int)column;
        if (!ranks || (type != TL_COLUMN_COUNT && type != TL_COLUMN_DURATION))
            continue;
        for (guint row = 0; row < table->rows->len; row++)
            *full = MAX(*full, tl_table_cells(table, row)[column].number);
    }
}

static void show_note(TlTableView *self)
{
    const TlTable *table = self->table;
    const char *when_empty = self->when_empty ?: _("Nothing to list.");
    /* Where events are missing, an empty table does not show that all is well. */
    g_autofree char *verdict = g_strjoin(
        " ", table->note_warns ? _("Nothing to list.") : when_empty,
        self->covers_selection ? _("This covers only the selected range; Esc clears that.") : NULL,
        NULL);
    g_autofree char *emptiness = g_strjoin("\n", verdict, table->note, NULL);
    tl_table_view_say(self, !table->rows->len  ? emptiness
                            : self->shown->len ? table->note
                                               : _("No row matches the filter."));
}

void tl_table_view_filter(TlTableView *self, const char *text)
{
    if (g_str_equal(text, self->filter ?: ""))
        return;
    g_free(self->filter);
    self->filter = g_strdup(text);
    if (!self->table)
        return;
    g_free(self->verdicts);
    self->verdicts = tl_table_filter(self->table, text);
    lay_out(self, cursor_row(self));
    tl_grid_scroll_to(self->grid, 0);
    show_note(self);
}

void tl_table_view_show(TlTableView *self, TlTable *table, GArray *sorted)
{
    TlGrid *grid = self->grid;
    TlRow selected = cursor_row(self);
    drop_table(self);
    self->table = table;
    const char *preface = table ? table->preface : NULL;
    gtk_label_set_text(GTK_LABEL(self->preface), preface ? preface : "");
    gtk_widget_set_visible(self->preface, preface != NULL);
    if (!table) {
        tl_grid_set_page(grid, (TlGridPage){0});
        tl_table_view_say(self, NULL);
        return;
    }
    self->sorted = sorted ? sorted
                          : tl_table_view_sort(table, tl_grid_get_sort_column(grid),
                                               tl_grid_get_descending(grid));
    self->flags = g_new0(guint8, table->rows->len + 1);
    self->hidden = self->hides_empty_columns ? find_empty_columns(table) : 0;
    self->verdicts = tl_table_filter(table, self->filter);
    measure_bars(self);
    lay_out(self, selected);
    show_note(self);
}

static void on_sort(TlTableView *self, guint column)
{
    TlGrid *grid = self->grid;
    TlColumnType type = self->table->columns[column].type;
    tl_grid_set_sort(grid, (int)column,
                     tl_grid_get_sort_column(grid) == (int)column ? !tl_grid_get_descending(grid)
                                                                  : tl_column_is_amount(type));
    g_array_unref(self->sorted);
    self->sorted = tl_table_view_sort(self->table, tl_grid_get_sort_column(grid),
                                      tl_grid_get_descending(grid));
    measure_bars(self);
    lay_out(self, cursor_row(self));
    tl_grid_scroll_to(grid, 0);
}

static const TlRow *shown_row(TlTableView *self, guint64 row)
{
    return tl_table_row(self->table, *TL_AT(self->shown, guint32, row));
}

static void on_fold(TlTableView *self, guint64 row)
{
    guint64 key = shown_row(self, row)->key;
    if (!g_hash_table_remove(self->toggled, &key))
        g_hash_table_add(self->toggled, g_memdup2(&key, sizeof key));
    lay_out(self, *shown_row(self, row));
}

void tl_table_view_fold_all(TlTableView *self, gboolean fold)
{
    self->unfolded = !fold;
    g_hash_table_remove_all(self->toggled);
    if (self->table)
        lay_out(self, cursor_row(self));
}

static void on_chosen(TlTableView *self, guint64 row)
{
    g_signal_emit(self, signals[CHOSEN], 0, *TL_AT(self->shown, guint32, row));
}

static void on_activated(TlTableView *self, guint64 row)
{
    g_signal_emit(self, signals[ACTIVATED], 0, *TL_AT(self->shown, guint32, row));
}

TlTable *tl_table_view_copy_rows(TlTableView *self, guint64 first, guint64 count)
{
    if (!self->table)
        return NULL;
    return tl_table_select(self->table, TL_AT(self->shown, guint32, first), (guint)count);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlTableView *self = TL_TABLE_VIEW(object);
    switch (id) {
    case PROP_WHEN_EMPTY:
        g_free(self->when_empty);
        self->when_empty = g_value_dup_string(value);
        break;
    case PROP_HIDES_EMPTY_COLUMNS:
        self->hides_empty_columns = g_value_get_boolean(value);
        break;
    case PROP_COVERS_SELECTION:
        self->covers_selection = g_value_get_boolean(value);
        break;
    case PROP_SIDE:
        gtk_paned_set_end_child(self->paned, g_value_get_object(value));
        break;
    case PROP_GRID_VISIBLE:
        gtk_widget_set_visible(self->body, g_value_get_boolean(value));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void finalize(GObject *object)
{
    TlTableView *self = TL_TABLE_VIEW(object);
    drop_table(self);
    g_free(self->when_empty);
    g_free(self->filter);
    g_array_unref(self->shown);
    g_hash_table_unref(self->toggled);
    G_OBJECT_CLASS(tl_table_view_parent_class)->finalize(object);
}

static void tl_table_view_class_init(TlTableViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = set_property;
    object_class->finalize = finalize;

    GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;
    properties[PROP_WHEN_EMPTY] = g_param_spec_string("when-empty", NULL, NULL, NULL, flags);
    properties[PROP_HIDES_EMPTY_COLUMNS] =
        g_param_spec_boolean("hides-empty-columns", NULL, NULL, FALSE, flags);
    properties[PROP_COVERS_SELECTION] =
        g_param_spec_boolean("covers-selection", NULL, NULL, FALSE, flags);
    properties[PROP_SIDE] = g_param_spec_object("side", NULL, NULL, GTK_TYPE_WIDGET, flags);
    properties[PROP_GRID_VISIBLE] = g_param_spec_boolean("grid-visible", NULL, NULL, TRUE, flags);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    signals[CHOSEN] = tl_signal_new(class, "chosen", G_TYPE_UINT);
    signals[ACTIVATED] = tl_signal_new(class, "activated", G_TYPE_UINT);

    g_type_ensure(TL_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("table-view"));
    gtk_widget_class_bind_template_child(widget_class, TlTableView, preface);
    gtk_widget_class_bind_template_child(widget_class, TlTableView, body);
    gtk_widget_class_bind_template_child(widget_class, TlTableView, paned);
    gtk_widget_class_bind_template_child(widget_class, TlTableView, grid);
    gtk_widget_class_bind_template_child(widget_class, TlTableView, placeholder);
    gtk_widget_class_bind_template_child(widget_class, TlTableView, note);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_fold);
    gtk_widget_class_bind_template_callback(widget_class, on_sort);
    gtk_widget_class_bind_template_callback(widget_class, try_again);
}

static void tl_table_view_init(TlTableView *self)
{
    self->shown = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1);
    self->toggled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_label_wrap_anywhere(self->preface);
    tl_label_wrap_anywhere(self->placeholder);
    tl_label_wrap_anywhere(self->note);
}
