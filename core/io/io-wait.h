/* What a wait for the disk was about. */
#pragma once

#include "io/disks.h"
#include "io/files.h"

/* The last request to complete during @when on @host, such as "vda write of 4096 bytes at
 * sector 8". NULL if there is none. */
char *tl_request_that_ended(const TlDisks *disks, guint32 host, TlRange when);
/* The file of the call that @thread is in at @time, or NULL. */
const char *tl_file_in_use(const TlFiles *files, guint32 thread, gint64 time);
