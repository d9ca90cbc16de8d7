/* What goes to standard error. */
#pragma once

#include "load/load.h"

/* Prints a line. */
void tl_complain(const char *message);
/* tl_load(), with its warnings and, on a terminal, its progress. */
TlTrace *tl_load_aloud(const char *const *paths, const TlLoadOptions *given, gboolean rebuild,
                       GError **error);
