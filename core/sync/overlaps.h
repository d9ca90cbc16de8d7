/* The times that two threads of a process were inside a critical section at once. */
#pragma once

#include "sync/locks.h"
#include "sync/sections.h"

typedef struct {
    const TlSection *sections[2]; /* in order of beginning */
    const GArray *locks[2];       /* guint32: those held at any time in each; NULL if none */
    const TlLock *common;         /* or NULL */
    TlRange when;
} TlOverlap;

/* Visits those with no lock in common, in order of time, and then the others. Return FALSE to
 * stop. */
void tl_overlaps_visit(const TlTrace *trace, const GArray *sections, const TlLocks *locks,
                       gboolean (*visit)(const TlOverlap *overlap, gpointer data), gpointer data);
