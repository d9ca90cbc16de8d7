/* The times that two threads of a process were inside a critical section at once. */
#pragma once

#include "sync/locks.h"
#include "sync/sections.h"

typedef struct {
    const TlSpan *sections[2]; /* in order of beginning */
    const GArray *locks[2];    /* guint32: those held at any time in each; NULL if none */
    const TlLock *common;      /* or NULL */
    TlRange when;
} TlOverlap;

/* Visits the overlaps of the sections that touch @range: those with no lock in common, in order of
 * time, and then the others. @locks is NULL if the trace records no holds. Return FALSE to stop. */
void tl_overlaps_visit(const TlTrace *trace, const TlSections *sections, const TlLocks *locks,
                       TlRange range, gboolean (*visit)(const TlOverlap *overlap, gpointer data),
                       gpointer data);
