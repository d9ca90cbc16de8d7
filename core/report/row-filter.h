/* What is typed into a table's filter box. Its words are quoted as for a shell, and a row must
 * match them all. A word is either COLUMN=VALUE, where "=" may also be "!=", "<" or ">", or else
 * text to find in any name or id, ignoring case. */
#pragma once

#include "report/table.h"

typedef enum {
    TL_ROW_LEFT_OUT,
    TL_ROW_KEPT,   /* it matches, or in a tree one of its ancestors does */
    TL_ROW_ON_WAY, /* a descendant matches */
} TlRowVerdict;

/* A TlRowVerdict for each row; NULL if @text has no words. */
guint8 *tl_table_filter(const TlTable *table, const char *text);
/* The word that matches the rows whose cell in @column equals that of @row. */
char *tl_table_filter_for_cell(const TlTable *table, guint row, guint column);
