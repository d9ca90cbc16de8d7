/* In version 6, the parts follow each other, and only their content tells where each ends. */
#pragma once

#include "reader/ftrace/dat-file.h"

/* Fills @file from the parts at @offset and after. FALSE if the events cannot be understood. */
gboolean tl_dat_read_version_6(TlDatFile *file, guint64 offset);
