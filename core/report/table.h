/* The result of every report: typed columns, and rows. In a tree, a row's children follow it. */
#pragma once

#include "base/array.h"
#include "base/time.h"
#include "series/series.h"

typedef enum {
    TL_COLUMN_TEXT,
    TL_COLUMN_ID,
    TL_COLUMN_COUNT,
    TL_COLUMN_DURATION,
    TL_COLUMN_INSTANT, /* from the start of the trace */
    TL_COLUMN_ADDRESS,
    TL_COLUMN_PERCENT, /* in millionths of the whole */
    TL_COLUMN_REAL,
} TlColumnType;

typedef struct {
    const char *name;  /* in exports: scripts depend on it */
    const char *title; /* for people; untranslated */
    TlColumnType type;
    gboolean minor;       /* the window may hide it at first */
    gboolean is_host;     /* minor only if the trace has one host */
    gboolean is_list;     /* of ids, of which a terminal shows the first few */
    gboolean is_prose;    /* which a terminal shows on a line of its own */
    gboolean is_path;     /* whose end tells the most, so a view shortens its beginning */
    gboolean is_cost;     /* the amount that ranks the report's own order */
    gboolean is_bar;      /* from -100 to 100, which a view draws as a bar */
    gboolean may_be_time; /* for people it is a duration, in the rows that are about time */
} TlColumn;

/* Unknown is TL_UNKNOWN or NULL. Text is valid UTF-8. */
typedef union {
    gint64 number;
    const char *text;
    double real; /* finite, and never -0, which has the bits of TL_UNKNOWN */
} TlCell;

static inline gboolean tl_cell_is_known(TlColumnType type, TlCell cell)
{
    return type == TL_COLUMN_TEXT ? cell.text != NULL : cell.number != TL_UNKNOWN;
}

/* Whether more is more interesting, so that the column sorts downwards at first. */
static inline gboolean tl_column_is_amount(TlColumnType type)
{
    return type == TL_COLUMN_COUNT || type == TL_COLUMN_DURATION || type == TL_COLUMN_PERCENT ||
           type == TL_COLUMN_REAL;
}

/* A row's place in the tree, and what it is about. */
typedef struct {
    guint32 depth;
    guint32 thread, process;  /* TL_NOBODY if none */
    gint32 lane;              /* -1 if none */
    TlRange when;             /* absolute; TL_UNKNOWN if it has no place in time */
    guint64 key;              /* identifies the row when the report is run for another range */
    guint32 other_thread;     /* a second one that is involved, or TL_NOBODY */
    TlSeriesTrack span_track; /* if it is about a span: its owner and level */
    gboolean is_about_time;
} TlRow;

/* How many rows a cursor gives at once. */
enum { TL_PAGE_ROWS = 4096 };

typedef struct TlTable TlTable;
struct TlTable {
    const TlColumn *columns;
    guint n_columns;
    gboolean is_tree;
    GArray *rows;  /* TlRow */
    GArray *cells; /* TlCell, row by row */
    char *preface; /* for people, to read before the rows; or NULL. Set before the first row. */
    /* A sentence for people about the whole table, or NULL: how much of the range is unknown, or
     * which events are missing and how to record them. */
    char *note;
    gboolean note_warns; /* the note is a warning, which the command line prints on stderr */
    gboolean has_several_hosts;
    gboolean stopped; /* no more rows are wanted */

    /* Private. */
    GStringChunk *texts;
    gsize text_bytes;
    void (*page_handler)(gpointer data);
    gpointer page_data;
    guint rows_in_page;
};

TlTable *tl_table_new(const TlColumn *columns, guint n_columns, gboolean is_tree);
void tl_table_free(TlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTable, tl_table_free)

/* Adds a row of unknown cells. The pointers hold until the next row is added. */
TlCell *tl_table_add(TlTable *table, TlRow **row);
/* Adds a row with copies of @cells and their texts. */
TlRow *tl_table_add_copy(TlTable *table, const TlCell *cells);
/* Removes the rows and their texts. */
void tl_table_clear(TlTable *table);
/* For report/cursor.c: tl_table_add() calls @handler before it begins each page but the first. */
void tl_table_set_page_handler(TlTable *table, void (*handler)(gpointer data), gpointer data);
/* About how much memory the rows take. */
gsize tl_table_bytes(const TlTable *table);
/* A copy of @text that lives as long as the last row. Interned text needs none. */
const char *tl_table_text(TlTable *table, const char *text);

static inline TlCell *tl_table_cells(const TlTable *table, guint row)
{
    return TL_AT(table->cells, TlCell, (gsize)row * table->n_columns);
}

static inline TlRow *tl_table_row(const TlTable *table, guint row)
{
    return TL_AT(table->rows, TlRow, row);
}

static inline gboolean tl_table_column_is_minor(const TlTable *table, guint column)
{
    return table->columns[column].minor ||
           (table->columns[column].is_host && !table->has_several_hosts);
}

/* The type that a cell has for people. */
static inline TlColumnType tl_table_shown_type(const TlTable *table, guint row, guint column)
{
    return table->columns[column].may_be_time && tl_table_row(table, row)->is_about_time
               ? TL_COLUMN_DURATION
               : table->columns[column].type;
}

/* Appends a sentence to the note. */
void tl_table_add_note(TlTable *table, gboolean warns, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The index of a column, or -1. */
int tl_table_find_column(const TlTable *table, const char *name);

/* @column must be one of the table's. */
static inline TlCell tl_table_cell(const TlTable *table, guint row, const char *column)
{
    return tl_table_cells(table, row)[tl_table_find_column(table, column)];
}

/* The column that a tree indents: the first of text. -1 for a flat table. */
int tl_table_tree_column(const TlTable *table);

/* The order of two cells of a column; unknown comes last in either direction. */
int tl_cells_compare(TlColumnType type, TlCell a, TlCell b, gboolean descending);
/* The indexes of all rows, as guint32, stably sorted by a column; unknown comes last. In a tree,
 * siblings are sorted and take their descendants along. */
GArray *tl_table_sorted_rows(const TlTable *table, guint column, gboolean descending);
/* A new table with those @rows, in that order. */
TlTable *tl_table_select(const TlTable *table, const guint32 *rows, guint n_rows);
/* With their texts. The tables have the same columns. */
void tl_table_swap_rows(TlTable *a, TlTable *b);
/* Keeps only those @rows, in that order. */
void tl_table_keep(TlTable *table, const guint32 *rows, guint n_rows);

/* Appends a cell for people: with units, on one line, and nothing if it is unknown. */
void tl_append_cell(GString *out, TlColumnType type, TlCell cell);
