/* A system call as strace would show it: "write(3 → /data/app.log, 100) = 100". */
#pragma once

#include "io/files.h"
#include "store/log.h"

/* @entry and @exit are positions in the log; the exit may be past its end, for none. @files may be
 * NULL. Returns NULL if the entry cannot be read. */
char *tl_call_text(TlLogReader *reader, const TlFiles *files, guint64 entry, guint64 exit);
