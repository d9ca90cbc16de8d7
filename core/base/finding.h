/* Health findings: what is wrong with a trace, or missing from it. */
#pragma once

#include "base/time.h"

typedef enum {
    TL_FINDING_LOST_EVENTS,
    TL_FINDING_LOST_PACKETS,
    TL_FINDING_DAMAGE,
    TL_FINDING_CONTRADICTION,
    TL_FINDING_CLOCK,
    TL_FINDING_CLOCKS_APART,
    TL_FINDING_LATE_START,
    TL_FINDING_MISSING_CPU,
    TL_FINDING_FIRST_SWITCH,
    TL_FINDING_MISSING_EVENTS,
    TL_FINDING_OVERLAP,
    TL_FINDING_STRAY_FILE,
    TL_FINDING_FORMAT,
    TL_FINDING_SYMBOLS,
    TL_FINDING_SKIPPED, /* data in the file that Threadline does not read */
    TL_FINDING_THROTTLED,
    TL_FINDING_IMPOSSIBLE_PACKETS,
    TL_FINDING_NOT_SYNCHRONIZED,
    TL_FINDING_LIVE,
    TL_FINDING_LIVE_END,
    TL_FINDING_KIND_COUNT,
} TlFindingKind;

typedef enum { TL_SEVERITY_INFO, TL_SEVERITY_WARNING, TL_SEVERITY_ERROR } TlSeverity;

/* As exports have it. */
const char *tl_severity_name(TlSeverity severity);

typedef struct {
    const char *message; /* interned */
    TlRange when;        /* TL_UNKNOWN if it has no place in time */
    gint64 count;        /* or TL_UNKNOWN */
    gint32 lane;         /* or -1 */
    guint32 kind;
    guint64 hidden_roles; /* TL_ROLE_BIT() of the events that may be missing in that time */
} TlFinding;

typedef struct {
    const char *name;
    TlSeverity severity;
    gboolean hides_events;
    const char *advice; /* untranslated; NULL if the message has it */
} TlFindingInfo;

const TlFindingInfo *tl_finding_info(TlFindingKind kind);

/* Appends to an array of TlFinding one that has no time, lane or count. */
void tl_findings_add(GArray *findings, TlFindingKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
