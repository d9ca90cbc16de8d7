/* Sorts a flat table that may be larger than memory. Its parts are sorted one at a time, written
 * to a scratch file, and merged. The order is that of tl_table_sorted_rows(). */
#pragma once

#include "report/table.h"

#include <gio/gio.h>

typedef struct TlSorter TlSorter;

/* At most @most_merged parts, which is 2 or more, are read at once. */
TlSorter *tl_sorter_new(const TlTable *table, guint column, gboolean descending, guint most_merged);
void tl_sorter_free(TlSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSorter, tl_sorter_free)

/* Moves the rows of @table to the file. Only the first @limit in order are kept. */
gboolean tl_sorter_take(TlSorter *sorter, TlTable *table, guint64 limit, GError **error);
/* Adds the cells of the next TL_PAGE_ROWS rows in order to @table, or of all that are left. The
 * sorter takes no more rows after this. */
gboolean tl_sorter_fetch(TlSorter *sorter, TlTable *table, GCancellable *cancellable,
                         GError **error);
gboolean tl_sorter_is_at_end(const TlSorter *sorter);
