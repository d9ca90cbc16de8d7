/* The stays of threads on CPUs. */
#pragma once

#include "query/query.h"

typedef struct {
    TlRange when; /* clipped to the range */
    guint32 thread, lane;
} TlSlice;

/* Return FALSE to stop. */
typedef gboolean (*TlSliceVisitor)(const TlSlice *slice, gpointer data);

/* Visits the slices of the chosen @threads and @lanes in order of beginning; idle has none. */
void tl_slices_visit(const TlTrace *trace, TlRange range, const guint8 *threads,
                     const guint8 *lanes, TlSliceVisitor visit, gpointer data);
