/* Follows a few kinds of event through the whole log, and reads no block that has none. */
#pragma once

#include "store/log.h"

#include <gio/gio.h>

/* Return FALSE to stop. */
typedef gboolean (*TlEventVisitor)(guint64 position, const TlEvent *event, TlPayload payload,
                                   gpointer data);

/* A byte for each class: whether it has one of @roles, which are TL_ROLE_BIT(). */
guint8 *tl_classes_of_roles(const TlTrace *trace, guint64 roles);
/* Visits in order the events before @end whose class is @wanted, once each however many channels
 * recorded them. */
void tl_scan(const TlTrace *trace, gint64 end, const guint8 *wanted, TlEventVisitor visit,
             gpointer data, GCancellable *cancellable);

/* Is shown the events from @first up to @end, before any of them is visited. Only the wanted ones
 * have their payloads. */
typedef void (*TlEventPreview)(const TlBatch *batch, guint32 first, guint32 end, gpointer data);

/* For a visitor that gains by fetching ahead what the next events will need. */
void tl_scan_with_preview(const TlTrace *trace, gint64 end, const guint8 *wanted,
                          TlEventPreview preview, TlEventVisitor visit, gpointer data,
                          GCancellable *cancellable);
