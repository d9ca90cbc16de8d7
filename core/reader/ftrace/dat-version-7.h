/* In version 7, the parts are sections, to which a chain of sections of options points. */
#pragma once

#include "reader/ftrace/dat-file.h"

/* Fills @file from the parts at @offset and after. FALSE if the events cannot be understood. */
gboolean tl_dat_read_version_7(TlDatFile *file, guint64 offset, guint64 options_offset);
