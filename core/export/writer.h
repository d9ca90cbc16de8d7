/* What each format implements. A table arrives in one or more parts. */
#pragma once

#include "report/table.h"

typedef struct {
    GString *out;
    const char *title;
    guint64 rows_written;
    guint *widths;      /* for a format that aligns columns */
    gboolean is_sorted; /* so later parts may have values quite unlike those of the first */
} TlSheet;

typedef struct {
    const char *name;
    void (*begin)(TlSheet *sheet, const TlTable *first_part);
    void (*row)(TlSheet *sheet, const TlTable *part, guint row);
    void (*end)(TlSheet *sheet, const TlTable *last_part);
} TlTableWriter;

extern const TlTableWriter tl_writer_text, tl_writer_csv, tl_writer_tsv, tl_writer_json,
    tl_writer_html;

/* Appends a known number as programs read it. */
void tl_append_plain_number(GString *out, TlColumnType type, gint64 number);
void tl_append_json_string(GString *out, const char *text);
