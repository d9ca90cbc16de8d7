/* What adds rows to the timeline besides the threads' and CPUs' own. */
#pragma once

#include "paint/rows.h"

typedef enum {
    TL_PLACE_UNDER_THREAD,
    TL_PLACE_UNDER_PROCESS,  /* after its leader's rows, and also while it is folded */
    TL_PLACE_UNDER_INVOLVED, /* a finding's threads, which should stay close together */
    TL_PLACE_BESIDE_CPU,
    TL_PLACE_PINNED, /* above the pinned threads */
} TlRowPlace;

typedef struct {
    TlRowPlace place;
    /* Calls tl_rows_attach() for each of its rows, or tl_rows_add_standalone() among the pinned
     * rows, where @owner is NULL. It runs on a worker, and finds the overlays in @rows. */
    void (*add_rows)(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
} TlRowContributor;

/* Asks every contributor of @place for its rows. */
void tl_contribute_rows(TlRowPlace place, TlRows *rows, const TlTrace *trace,
                        const TlTimelineRow *owner);
/* Adds a contributor that is not part of the program, such as a test's. Call it before any rows are
 * laid out. */
void tl_register_row_contributor(const TlRowContributor *contributor);
