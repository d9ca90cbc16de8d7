/* Whether the end of a span may be among lost events. */
#pragma once

#include "query/scan.h"

typedef struct TlSpanLosses TlSpanLosses;

TlSpanLosses *tl_span_losses_new(const TlTrace *trace);
void tl_span_losses_free(TlSpanLosses *losses);

/* Whether any events were lost in @range, whose end is included. It reads nothing. */
gboolean tl_span_losses_any(const TlSpanLosses *losses, TlRange range);
/* The first instant of @range from which events of @class's channel may be missing, or TL_UNKNOWN.
 * It looks at those of @thread; if that is TL_NOBODY, of @lane; if that is -1, at all. */
gint64 tl_span_losses_first(const TlSpanLosses *losses, const TlClass *class, guint32 thread,
                            gint32 lane, TlRange range);
/* The end of @host's recording that goes on at @time. */
gint64 tl_span_losses_recorded_until(const TlSpanLosses *losses, guint32 host, gint64 time);
