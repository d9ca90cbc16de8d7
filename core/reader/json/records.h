/* Puts the events of a Trace Event file in order of time. Where times are equal, the order is such
 * that spans nest: ends come first, the innermost first, and then beginnings, the longest first. */
#pragma once

#include "reader/json/classes.h"

#include <gio/gio.h>

typedef struct {
    gint64 time;
    gint64 sequence; /* its place in the file */
    gint64 span;     /* of a beginning or end: the sequence of the beginning */
    gint64 end;      /* of a beginning: when its span ends, or TL_MAX_TIME if it does not */
    guint32 thread;  /* an index of TlJsonTasks */
    guint16 shape, kind;
} TlJsonRecord;

typedef struct TlJsonRecords TlJsonRecords;

TlJsonRecords *tl_json_records_new(void);
void tl_json_records_free(TlJsonRecords *records);

/* These set the record's sequence and span. The first takes any kind, and a beginning then gets the
 * end that matches it on its thread. */
void tl_json_records_add(TlJsonRecords *records, TlJsonRecord record, TlPayload fields);
/* For a beginning whose end is known. The end gets @end_shape and @end_fields. */
void tl_json_records_add_span(TlJsonRecords *records, TlJsonRecord begin, TlPayload fields,
                              guint16 end_shape, TlPayload end_fields);

/* After the last is added. Messages call the file @shown. */
gboolean tl_json_records_finish(TlJsonRecords *records, const char *shown,
                                GCancellable *cancellable, GError **error);
guint64 tl_json_records_count(const TlJsonRecords *records);
/* FALSE after the last, or with an error. @fields lasts until the next call. */
gboolean tl_json_records_next(TlJsonRecords *records, TlJsonRecord *record, TlPayload *fields,
                              GError **error);
