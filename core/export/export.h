/* Writes tables as text, CSV, TSV, JSON or HTML. */
#pragma once

#include "report/report.h"

#include <stdio.h>

typedef enum {
    TL_EXPORT_TABLE,
    TL_EXPORT_CSV,
    TL_EXPORT_TSV,
    TL_EXPORT_JSON,
    TL_EXPORT_HTML,
} TlExportFormat;

/* By a format's name, or by a file's ending if @name has a dot. FALSE if there is no such one. */
gboolean tl_export_format_named(const char *name, TlExportFormat *format);

void tl_export_table(FILE *out, TlExportFormat format, const TlTable *table, const char *title);
/* The same as a string, for the clipboard. */
char *tl_export_table_text(TlExportFormat format, const TlTable *table, const char *title);

typedef struct {
    const char *column; /* or NULL to keep the report's order */
    gboolean descending;
    guint64 limit; /* G_MAXUINT64 for all rows */
} TlOrder;

/* Runs a report into @out. A flat report needs little memory, however long it is.
 * @warning, if given, gets the table's note if it is one. */
gboolean tl_export_report(FILE *out, TlExportFormat format, const TlReport *report,
                          const TlTrace *trace, const TlQuery *query, TlOrder order, char **warning,
                          GCancellable *cancellable, GError **error);
