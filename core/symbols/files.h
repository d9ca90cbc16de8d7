/* Finds the traced machine's files, and keeps each one mapped for the life of the program. */
#pragma once

#include "store/trace.h"

#define TL_DEBUG_FOLDER "/usr/lib/debug"
enum { TL_KALLSYMS_REACH = 3 }; /* how many folders above a recording may hold its kallsyms */

/* The content of a regular file, also of one at "ARCHIVE/NAME" that lies under a "sysroot" folder
 * or is named "kallsyms" or "perf-PID.map". The same pointer while the file is unchanged; NULL if
 * it is missing. */
GBytes *tl_file_content(const char *path);

/* Whether @path is a folder, or leads into a file that may be an archive. */
gboolean tl_may_be_folder(const char *path);
/* The paths "FOLDER/@name" for the folders that hold @recording, the nearest first. */
GPtrArray *tl_paths_beside(const TlRecording *recording, const char *name, guint most);
/* "ROOT/.build-id/ab/cdef" and @ending, as debug packages and perf's cache lay files out. */
char *tl_build_id_path(const char *root, const char *build_id, const char *ending);
/* The same in perf's cache. */
char *tl_perf_cache_path(const char *build_id, const char *ending);
