/* Trace Event JSON, as Chrome, Node.js, clang and many programs write it. */
#pragma once

#include "reader/recording.h"

gboolean tl_json_open(TlInput *input, const TlFound *file, GError **error);
