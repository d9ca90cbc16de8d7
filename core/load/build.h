/* Builds a trace from an open input. Decoding, merging, modelling and writing each have threads of
 * their own, and hand batches along. */
#pragma once

#include "load/options.h"

TlTrace *tl_build(TlInput *input, TlStoreFile *file, const TlLoadOptions *options, GError **error);
