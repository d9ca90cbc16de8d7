/* The columns of the Events table: those of the report, and one for each field that the user chose.
 * A set never changes, so any thread may use it. */
#pragma once

#include "report/table.h"
#include "store/log.h"

typedef struct TlEventColumns TlEventColumns;

TlEventColumns *tl_event_columns_new(void);
/* A new set that has a column for @field if @self has none, and the reverse. */
TlEventColumns *tl_event_columns_toggle(const TlEventColumns *self, const char *field);
TlEventColumns *tl_event_columns_ref(TlEventColumns *self);
void tl_event_columns_unref(TlEventColumns *self);

/* The table borrows the set. */
TlTable *tl_event_columns_new_table(const TlEventColumns *self);
void tl_event_columns_add_row(const TlEventColumns *self, TlTable *table, const TlTrace *trace,
                              const TlEvent *event, TlPayload payload);

/* What the filter language calls a column; NULL for one that it has no name for. */
const char *tl_event_columns_name(const TlEventColumns *self, guint column);
/* The column with that name of the filter language, or -1. */
int tl_event_columns_find(const TlEventColumns *self, const char *name);
/* A filter for the events with the same value as a cell. Where the language has no name for the
 * column, or the cell is empty, it is for those of the same type. */
char *tl_event_columns_filter(const TlEventColumns *self, const TlTable *table, guint row,
                              guint column);
