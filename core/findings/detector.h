/* A detector looks for one kind of finding in the rows of other reports, so that its figures are
 * those of its evidence. diagnosis.c lists them all. */
#pragma once

#include "findings/ranked.h"

#include <glib/gi18n.h>

/* The first row or two say enough of one kind; its report has the rest. */
enum { TL_FINDINGS_OF_A_KIND = 2 };

#define TL_MILLISECOND (TL_SECOND / 1000)

typedef struct {
    const TlTrace *trace;
    const TlQuery *query;
    GCancellable *cancellable;
    GArray *findings;   /* TlRankedFinding */
    GError *error;      /* the first that a report gave */
    GPtrArray *phrases; /* private */
} TlDetection;

/* Runs the report of @evidence, with its arguments. NULL if it fails, which sets the error. With 0
 * for @most_rows, the report's own limit holds. */
TlTable *tl_detection_run(TlDetection *self, const TlEvidence *evidence, guint64 most_rows);
/* Takes the arguments of @finding's evidence, and gives it the message. */
void tl_detection_add(TlDetection *self, TlRankedFinding finding, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* @ns as a part of the range that is examined. */
double tl_detection_share(const TlDetection *self, gint64 ns);

/* These texts last as long as the detection. */
const char *tl_detection_phrase(TlDetection *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "loader 242", with its host if there are several. */
const char *tl_detection_thread(TlDetection *self, guint32 thread);
/* By its variable, if @symbol is not NULL. */
const char *tl_detection_lock(TlDetection *self, const char *symbol, gint64 address);

/* Makes @evidence the summary of why its row's thread waited, if most of that time went to another
 * thread, and returns a clause that says so: ", waiting for loader 242 in “decode”". Else
 * it returns "". */
const char *tl_detection_blame(TlDetection *self, TlEvidence *evidence);

void tl_detect_damage(TlDetection *self);
void tl_detect_lost_events(TlDetection *self);
void tl_detect_clocks_apart(TlDetection *self);
void tl_detect_deadlocks(TlDetection *self);
void tl_detect_contention(TlDetection *self);
void tl_detect_inversions(TlDetection *self);
void tl_detect_races_in_memory(TlDetection *self);
void tl_detect_races_on_files(TlDetection *self);
void tl_detect_outlying_spans(TlDetection *self);
void tl_detect_waits_for_cpu(TlDetection *self);
void tl_detect_slow_calls(TlDetection *self);
void tl_detect_slow_disks(TlDetection *self);
void tl_detect_dominant_function(TlDetection *self);
