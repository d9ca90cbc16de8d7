/* Version 7 says where each CPU's data is only at the end of the file. For a file that is cut
 * short, this works it out from the data. */
#pragma once

#include "reader/ftrace/dat-file.h"

/* Gives a name and extents to @buffer, the file's @index-th, whose section has its content from
 * @begin to @end. */
void tl_dat_salvage_buffer(const TlDatFile *file, TlDatBuffer *buffer, guint index, guint64 begin,
                           guint64 end);
