/* Writes seeded random events for any CTF 1.8 metadata. It shares the parser with the decoder, but
 * finds lengths and selectors in its own way: among the values that it has written. */
#pragma once

#include <glib.h>

/* Writes a stream for each stream class of @folder/metadata, with @repeats events of each event
 * class. Returns the number of events. */
guint write_random_events(const char *folder, guint32 seed, guint repeats);
