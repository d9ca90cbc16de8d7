/* An event that is enabled in several channels is recorded once in each. The first record is
 * modelled. The others stay in the log, under a class that has no role. */
#pragma once

#include "model/state.h"

TlRepeats *tl_repeats_new(void);
void tl_repeats_free(TlRepeats *repeats);

/* Learns of the classes that were added to the catalog. Returns a byte for each class: whether
 * another channel has events of its name. */
const guint8 *tl_repeats_update(TlRepeats *repeats, TlCatalog *catalog);
/* For an event of such a class: if it is a repeat, gives it its class and actor, and returns TRUE.
 * Otherwise, tl_repeats_set_actor() must follow once it is tracked. */
gboolean tl_repeats_recognize(TlModel *model, const TlNow *now);
void tl_repeats_set_actor(TlRepeats *repeats, guint32 actor);
