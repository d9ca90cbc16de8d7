/* Sorts records that may be more than fit in memory, by merging sorted runs of a scratch file. */
#pragma once

#include "base/field.h"

/* Compared member by member. */
typedef struct {
    gint64 time, stage, rank, sequence;
} TlRecordOrder;

typedef struct TlRecordSorter TlRecordSorter;

TlRecordSorter *tl_record_sorter_new(void);
void tl_record_sorter_free(TlRecordSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRecordSorter, tl_record_sorter_free)

/* The record is @head and then @rest. */
void tl_record_sorter_add(TlRecordSorter *sorter, TlRecordOrder order, TlPayload head,
                          TlPayload rest);
guint64 tl_record_sorter_count(const TlRecordSorter *sorter);
/* Gives the next record in order, which lasts until the next call; FALSE after the last. No record
 * may be added after this. */
gboolean tl_record_sorter_next(TlRecordSorter *sorter, TlPayload *record);
/* Fails if the scratch file could not be written or read, and so records are missing. */
gboolean tl_record_sorter_check(const TlRecordSorter *sorter, GError **error);
