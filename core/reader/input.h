/* Opens what was found with the right readers. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

/* With no trace in it yet. */
TlInput *tl_input_new(const TlReadOptions *options, GCancellable *cancellable);
/* @found is what tl_find_traces() returned. @options must outlive the input. */
TlInput *tl_input_open(GPtrArray *found, const TlReadOptions *options, GCancellable *cancellable,
                       GError **error);
void tl_input_free(TlInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlInput, tl_input_free)
