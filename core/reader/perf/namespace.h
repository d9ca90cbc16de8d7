/* Where perf ran in a PID namespace, its records hold that namespace's ids, and the tracepoints'
 * fields hold the host's. A tracepoint's sample has both for the running thread, and from these
 * pairs all ids are turned into the host's. */
#pragma once

#include "reader/perf/record.h"

/* Added to an id whose match on the host is unknown, if a host's thread has the same number. It is
 * above any id that Linux gives. */
enum { TL_PERF_UNMATCHED_IDS = 10000000 };

typedef struct TlPerfNamespace TlPerfNamespace;

TlPerfNamespace *tl_perf_namespace_new(void);
void tl_perf_namespace_free(TlPerfNamespace *namespace);

/* In the first pass. */
void tl_perf_namespace_see(TlPerfNamespace *namespace, const TlPerfRecord *record);
/* After the first pass. FALSE if perf's ids are the host's already. */
gboolean tl_perf_namespace_finish(TlPerfNamespace *namespace);

/* The host's id for one of perf's at @time; -1 for 0, which is any task outside the namespace. */
gint64 tl_perf_host_id(const TlPerfNamespace *namespace, gint64 id, guint64 time);
