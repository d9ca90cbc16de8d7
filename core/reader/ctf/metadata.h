/* Reads a CTF metadata file of either version, plain or in packets. */
#pragma once

#include "reader/ctf/layout.h"

/* TL_ERROR_DECLINED means CTF 1.8 that another reader may understand. */
TlCtfLayout *tl_ctf_metadata_parse(const guint8 *bytes, gsize size, GError **error);
/* The bytes of a metadata file, if it is within the limit. */
GBytes *tl_ctf_metadata_load(const char *path, GError **error);
