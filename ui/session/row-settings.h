/* Which threads the timeline has rows for, and in what order.
 *
 * Writable properties: "text", "order" (a TlRowOrder), "flat", "active-only", "charts", "spans",
 * "counters", "runnable", "disks" and "root". Until it is set, "active-only" goes by the size of
 * the trace. Other properties: "pinned", "folded". */
#pragma once

#include "paint/layout.h"
#include "session/document.h"

#define TL_TYPE_ROW_SETTINGS (tl_row_settings_get_type())
G_DECLARE_FINAL_TYPE(TlRowSettings, tl_row_settings, TL, ROW_SETTINGS, GObject)

TlRowSettings *tl_row_settings_new(TlDocument *document);

/* Part of a name, or a whole id; NULL for all threads. */
const char *tl_row_settings_get_text(TlRowSettings *self);
TlRowOrder tl_row_settings_get_order(TlRowSettings *self);
gboolean tl_row_settings_get_flat(TlRowSettings *self);
gboolean tl_row_settings_get_active_only(TlRowSettings *self);
gboolean tl_row_settings_get_charts(TlRowSettings *self);
/* The only process that is shown, with its descendants; or TL_NOBODY. */
guint32 tl_row_settings_get_root(TlRowSettings *self);

/* TlPin, and processes as guint32. Copy them for a worker. */
GArray *tl_row_settings_get_pinned(TlRowSettings *self);
GArray *tl_row_settings_get_folded(TlRowSettings *self);
void tl_row_settings_toggle_pin(TlRowSettings *self, TlPin pin);
void tl_row_settings_toggle_fold(TlRowSettings *self, guint32 process);
/* Folds every process that has several threads, or unfolds all. */
void tl_row_settings_fold_all(TlRowSettings *self, gboolean fold);
