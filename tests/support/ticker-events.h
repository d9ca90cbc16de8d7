/* LTTng includes this file several times, with other meanings of its macros. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER ticker
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "support/ticker-events.h"

#if !defined(TICKER_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TICKER_EVENTS_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(ticker, work_begin, LTTNG_UST_TP_ARGS(long, round),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, round, round)))
LTTNG_UST_TRACEPOINT_EVENT(ticker, work_end, LTTNG_UST_TP_ARGS(long, round),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, round, round)))
#endif

#include <lttng/tracepoint-event.h>
