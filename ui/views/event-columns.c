#include "views/event-columns.h"

#include "base/text.h"
#include "query/names.h"
#include "query/syntax.h"
#include "report/events.h"
#include "report/list.h"
#include "views/grid-page.h"

/* The fields' columns come before the report's list of all fields, which is wide. */
struct TlEventColumns {
    const TlReport *report;
    guint first_field, n_fields;
    TlColumn all[TL_GRID_MAX_COLUMNS]; /* a field's title is its name, interned */
};

TlEventColumns *tl_event_columns_new(void)
{
    TlEventColumns *self = g_atomic_rc_box_new0(TlEventColumns);
    self->report = tl_report_named("events");
    memcpy(self->all, self->report->columns, self->report->n_columns * sizeof *self->all);
    while (!g_str_equal(self->all[self->first_field].name, "fields"))
        self->first_field++;
    return self;
}

static guint count_columns(const TlEventColumns *self)
{
    return self->report->n_columns + self->n_fields;
}

static void insert_field(TlEventColumns *self, const char *field)
{
    if (count_columns(self) == TL_GRID_MAX_COLUMNS)
        return;
    guint place = self->first_field + self->n_fields;
    memmove(&self->all[place + 1], &self->all[place],
            (count_columns(self) - place) * sizeof *self->all);
    const char *bare = NULL;
    gboolean is_hidden = tl_name_kind(field, &bare) != TL_NAME_FIELD;
    self->all[place] =
        (TlColumn){.name = tl_intern_printf("%s%s", is_hidden ? "fields." : "", field),
                   .title = tl_intern_string(field),
                   .type = TL_COLUMN_TEXT};
    self->n_fields++;
}

TlEventColumns *tl_event_columns_toggle(const TlEventColumns *self, const char *field)
{
    TlEventColumns *toggled = tl_event_columns_new();
    for (guint i = 0; i < self->n_fields; i++)
        if (!g_str_equal(self->all[self->first_field + i].title, field))
            insert_field(toggled, self->all[self->first_field + i].title);
    if (toggled->n_fields == self->n_fields)
        insert_field(toggled, field);
    return toggled;
}

TlEventColumns *tl_event_columns_ref(TlEventColumns *self)
{
    return g_atomic_rc_box_acquire(self);
}

void tl_event_columns_unref(TlEventColumns *self)
{
    g_atomic_rc_box_release(self);
}

TlTable *tl_event_columns_new_table(const TlEventColumns *self)
{
    return tl_table_new(self->all, count_columns(self), FALSE);
}

void tl_event_columns_add_row(const TlEventColumns *self, TlTable *table, const TlTrace *trace,
                              const TlEvent *event, TlPayload payload)
{
    tl_report_add_event(table, trace, event, payload);
    TlCell *cells = tl_table_cells(table, table->rows->len - 1) + self->first_field;
    memmove(cells + self->n_fields, cells,
            (self->report->n_columns - self->first_field) * sizeof *cells);
    const TlClass *class = tl_trace_class(trace, event->class_id);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < self->n_fields; i++) {
        int index = tl_class_find_field(class, self->all[self->first_field + i].title);
        cells[i].text = NULL;
        if (index < 0)
            continue;
        tl_append_field_value(g_string_truncate(text, 0), &class->fields[index],
                              tl_class_field(class, (guint)index, payload));
        cells[i].text = tl_table_text(table, text->str);
    }
}

static gboolean is_field(const TlEventColumns *self, guint column)
{
    return column - self->first_field < self->n_fields;
}

const char *tl_event_columns_name(const TlEventColumns *self, guint column)
{
    const char *name = self->all[column].name;
    if (is_field(self, column))
        return name;
    if (self->all[column].type == TL_COLUMN_INSTANT)
        return "time";
    return column < self->first_field ? name : NULL;
}

int tl_event_columns_find(const TlEventColumns *self, const char *name)
{
    for (guint column = 0; name && column < count_columns(self); column++)
        if (g_strcmp0(tl_event_columns_name(self, column), name) == 0)
            return (int)column;
    return -1;
}

/* A field's cell is written as in a listing: text is quoted, and an enumeration's label follows its
 * number. The language has no escape for a control character, so the text before one must do. */
static char *compare_field(const char *name, const char *shown)
{
    if (g_ascii_isdigit(shown[*shown == '-']))
        return g_strdup_printf("%s == %.*s", name, (int)strcspn(shown, " "), shown);
    if (*shown != '"') {
        g_autofree char *quoted = tl_syntax_quote(shown);
        return g_strdup_printf("%s == %s", name, quoted);
    }
    for (const char *c = shown; (c = strchr(c, '\\')); c += 2)
        if (c[1] != '"' && c[1] != '\\')
            return g_strdup_printf("%s contains %.*s\"", name, (int)(c - shown), shown);
    return g_strdup_printf("%s == %s", name, shown);
}

char *tl_event_columns_filter(const TlEventColumns *self, const TlTable *table, guint row,
                              guint column)
{
    if (!tl_event_columns_name(self, column) ||
        !tl_cell_is_known(self->all[column].type, tl_table_cells(table, row)[column]))
        column = (guint)tl_event_columns_find(self, "event");
    TlCell cell = tl_table_cells(table, row)[column];
    if (is_field(self, column))
        return compare_field(self->all[column].name, cell.text);
    g_autofree char *value = self->all[column].type == TL_COLUMN_TEXT
                                 ? tl_syntax_quote(cell.text)
                                 : g_strdup_printf("%" G_GINT64_FORMAT, cell.number);
    return g_strdup_printf("%s == %s", tl_event_columns_name(self, column), value);
}
