/* Which spans a report is about: the parameters that the span reports share. */
#pragma once

#include "report/report.h"
#include "spans/span-set.h"
#include "spans/states.h"

extern const TlParameter tl_parameter_span, tl_parameter_span_begin, tl_parameter_span_end,
    tl_parameter_span_label, tl_parameter_span_key;

#define TL_SPAN_PARAMETERS                                                                         \
    &tl_parameter_span, &tl_parameter_span_begin, &tl_parameter_span_end,                          \
        &tl_parameter_span_label, &tl_parameter_span_key

/* The user's own spans if @arguments has their filters, or else the automatic ones. */
TlSpanSet *tl_span_set_for_arguments(const TlTrace *trace, const TlArguments *arguments,
                                     TlSymbolPaths symbols, GCancellable *cancellable,
                                     GError **error);

/* See tl_own_spans_check(). */
gboolean tl_span_arguments_check(const TlTrace *trace, const TlArguments *arguments,
                                 GError **error);

typedef struct {
    const TlReportRun *run;
    TlSpanSet *set;
    guint8 *names, *threads, *lanes; /* a byte for each: whether it is chosen */
    TlStateMeter *meter;
} TlSpanChoice;

/* Also adds the notes that apply. NULL, with the run's error set, if it fails. */
TlSpanChoice *tl_span_choice_new(const TlReportRun *run);
void tl_span_choice_free(TlSpanChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSpanChoice, tl_span_choice_free)

/* Whether it begins in the query's range, on a chosen thread. Its name is not looked at. */
gboolean tl_span_choice_has(const TlSpanChoice *choice, const TlSpanInstance *span);

/* Fills the cells of on_cpu_ns, runnable_ns and blocked_ns, in that order. */
void tl_cells_span_states(TlCell *cells, const TlSpanStates *states);
/* Makes a row lead to @span. */
void tl_row_place_span(TlRow *row, const TlTrace *trace, const TlSpanInstance *span);
