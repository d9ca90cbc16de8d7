/* A GCancellable that also says how far its work has come. Work that is given one can report
 * without knowing whether anybody watches. */
#pragma once

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(TlProgress, tl_progress, TL, PROGRESS, GCancellable)

TlProgress *tl_progress_new(void);
/* From 0 to 1. */
double tl_progress_get(TlProgress *progress);
/* These do nothing if @cancellable is NULL or a plain GCancellable. */
void tl_progress_report(GCancellable *cancellable, double fraction);
/* Later reports tell of the part of the work between these two fractions. */
void tl_progress_begin_stage(GCancellable *cancellable, double from, double to);
