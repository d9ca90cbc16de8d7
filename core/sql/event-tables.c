#include "sql/event-tables.h"

#include "base/text.h"
#include "report/cells.h"
#include "sql/values.h"

enum { TIME, CPU, TID, PID, COMM, HOST, FIRST_FIELD };
/* Well below SQLite's limit, which also counts the hidden ones. */
enum { MAX_COLUMNS = 1000 };

static const TlColumn common_columns[] = {
    {.name = "time_ns", .type = TL_COLUMN_INSTANT}, {.name = "cpu", .type = TL_COLUMN_ID},
    {.name = "tid", .type = TL_COLUMN_ID},          {.name = "pid", .type = TL_COLUMN_ID},
    {.name = "comm", .type = TL_COLUMN_TEXT},       {.name = "host", .type = TL_COLUMN_TEXT},
};

/* A field's column has the field's own name as its title. */
typedef struct {
    TlReport report;
    const char *event;
    GArray *columns;
} EventTable;

typedef struct {
    const TlReportRun *run;
    const EventTable *table;
    int **fields; /* by class, once it is met: the index of each column's field, or -1 */
    GString *text;
} Listing;

static TlColumnType type_of(const TlField *field)
{
    if (field->kind == TL_FIELD_INTEGER)
        return field->hex ? TL_COLUMN_ADDRESS : TL_COLUMN_ID;
    return field->kind == TL_FIELD_REAL ? TL_COLUMN_REAL : TL_COLUMN_TEXT;
}

static TlCell read_cell(Listing *listing, TlColumnType type, const TlField *field, TlPayload value)
{
    if (type != TL_COLUMN_TEXT) {
        if (field->kind != TL_FIELD_INTEGER)
            return tl_cell_real(tl_field_number(field, value));
        return (TlCell){.number =
                            value.size < field->width
                                ? TL_UNKNOWN
                                : tl_load_integer(value.data, field->width, field->is_signed)};
    }
    if (field->kind == TL_FIELD_TEXT) {
        const char *bytes = value.size ? (const char *)value.data : "";
        g_autofree char *text = g_utf8_make_valid(bytes, (gssize)strnlen(bytes, value.size));
        return (TlCell){.text = tl_table_text(listing->run->table, text)};
    }
    tl_append_field_value(g_string_truncate(listing->text, 0), field, value);
    return (TlCell){.text = tl_table_text(listing->run->table, listing->text->str)};
}

static const int *fields_of(Listing *listing, const TlClass *class)
{
    const TlReport *report = &listing->table->report;
    int **fields = &listing->fields[class->id];
    if (!*fields) {
        *fields = g_new0(int, report->n_columns);
        for (guint i = FIRST_FIELD; i < report->n_columns; i++)
            (*fields)[i] = tl_class_find_field(class, report->columns[i].title);
    }
    return *fields;
}

static gboolean add_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Listing *listing = data;
    const TlTrace *trace = listing->run->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    if (class->name != listing->table->event || class->is_repeat)
        return TRUE;
    const TlActor *actor = tl_trace_actor(trace, event->actor);
    TlTable *table = listing->run->table;
    TlCell *cells = tl_table_add(table, NULL);
    cells[TIME].number = tl_cell_instant(trace, event->time);
    cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, event->lane));
    cells[TID].number = tl_cell_id(actor->tid);
    cells[PID].number = tl_cell_pid(trace, actor->thread);
    cells[COMM].text = tl_cell_name(actor->name);
    cells[HOST].text = tl_cell_host(trace, trace->catalog->lanes[event->lane].host);
    const int *fields = fields_of(listing, class);
    for (guint i = FIRST_FIELD; i < table->n_columns; i++)
        if (fields[i] >= 0)
            cells[i] = read_cell(listing, table->columns[i].type, &class->fields[fields[i]],
                                 tl_class_field(class, (guint)fields[i], payload));
    return !table->stopped;
}

static void fill(const TlReportRun *run)
{
    const EventTable *table = (const EventTable *)run->report;
    g_auto(TlQuery) query = tl_query_copy(run->query);
    tl_query_keep_event(&query, run->trace, table->event);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree int **fields = g_new0(int *, run->trace->n_classes);
    Listing listing = {.run = run, .table = table, .fields = fields, .text = text};
    tl_query_visit(&query, run->trace, add_event, &listing, run->cancellable);
    tl_query_check(&query, run->error);
    for (guint id = 0; id < run->trace->n_classes; id++)
        g_free(fields[id]);
}

/* SQL does not tell upper from lower case. */
static TlColumn *find_column(GArray *columns, const char *name)
{
    TL_FOREACH (TlColumn, column, columns)
        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
    return NULL;
}

static void add_field(GArray *columns, const TlField *field)
{
    const char *name = tl_sql_identifier("", field->name);
    TlColumn *same = find_column(columns, name);
    if ((same && !same->title) || g_ascii_strncasecmp(name, "opt_", strlen("opt_")) == 0) {
        name = tl_sql_identifier("field_", field->name);
        same = find_column(columns, name);
    }
    TlColumnType type = type_of(field);
    if (!same && columns->len < MAX_COLUMNS)
        TL_APPEND(columns, TlColumn, .name = name, .title = field->name, .type = type);
    /* Two recordings may lay out one event differently. */
    else if (same && same->type != type &&
             (type == TL_COLUMN_TEXT || type == TL_COLUMN_REAL || same->type == TL_COLUMN_REAL))
        same->type = TL_COLUMN_TEXT;
}

static void free_table(gpointer data)
{
    g_array_unref(((EventTable *)data)->columns);
    g_free(data);
}

static EventTable *table_new(const char *event, GHashTable *taken)
{
    const char *name = tl_sql_identifier("event_", event);
    while (!g_hash_table_add(taken, g_ascii_strdown(name, -1)))
        name = tl_intern_printf("%s_", name);
    EventTable *table = g_new(EventTable, 1);
    *table =
        (EventTable){.report = {.name = name,
                                .summary = N_("The events of one name, with their fields"),
                                .fill = fill,
                                .narrows = {.time = "time_ns", .by_thread = TRUE, .by_cpu = TRUE}},
                     .event = event,
                     .columns = TL_ARRAY_NEW(TlColumn)};
    g_array_append_vals(table->columns, common_columns, G_N_ELEMENTS(common_columns));
    return table;
}

static int compare_tables(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const TlReport *const *)a)->name, (*(const TlReport *const *)b)->name);
}

GPtrArray *tl_event_tables_new(const TlTrace *trace)
{
    GPtrArray *tables = g_ptr_array_new_with_free_func(free_table);
    g_autoptr(GHashTable) by_event = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(taken, g_strdup("event_types"));
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (class->sideband || !tl_trace_has_events_of(trace, id))
            continue;
        EventTable *table = g_hash_table_lookup(by_event, class->name);
        if (!table) {
            table = table_new(class->name, taken);
            g_hash_table_insert(by_event, (gpointer) class->name, table);
            g_ptr_array_add(tables, table);
        }
        for (guint i = 0; i < class->n_fields; i++)
            if (!class->fields[i].bulky)
                add_field(table->columns, &class->fields[i]);
        table->report.columns = TL_AT(table->columns, TlColumn, 0);
        table->report.n_columns = table->columns->len;
    }
    g_ptr_array_sort(tables, compare_tables);
    return tables;
}
