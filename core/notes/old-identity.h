/* Works out which recordings a file of version 1 was written for.
 *
 * Its identity is a sum, over the channels that were open, of a hash of the channel's name, its
 * number of events and the times of the first and last. A reader that has since been mended gives
 * other numbers. But each step of the hash can be undone, so the earlier numbers can be solved for.
 */
#pragma once

#include "notes/notes-file.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef struct {
    guint64 identity;
    gboolean thorough; /* also try two channels that were read differently, at a far higher cost */
    /* NULL unless found. Else a TlRecordingStart for each recording that was open, with the time of
     * its first event as it was read then. */
    GArray *firsts;
} TlOldIdentity;

/* An empty array of TlOldIdentity that frees what they hold. */
GArray *tl_old_identities_new(void);
/* Looks for those that are not yet found, in about @steps operations of a few nanoseconds. With 0,
 * it finds only those whose channels read as they did. */
void tl_old_identities_find(GArray *identities, const TlTrace *trace, gint64 steps,
                            GCancellable *cancellable);
