/* Opens a trace.dat of either version, and reads all of it but the events. */
#pragma once

#include "reader/found.h"
#include "reader/ftrace/dat-file.h"

/* Adds to @findings what it finds damaged, and what it skips. */
TlDatFile *tl_dat_file_open(const TlFound *found, GArray *findings, GError **error);
