/* Writes a trace.dat from lines of "TIME CPU TID RECORD ARGUMENT...", in order of time. It shares
 * no code with the reader. The records are:
 *
 *   switch STATE NEXT_TID      function ADDRESS CALLER      stack ADDRESS...      mark TEXT
 *   printk ADDRESS ARGUMENT... each is "SIZE:NUMBER", where the size "l" is a long's, or "s:TEXT"
 *   puts ADDRESS               phase ADDRESS, which a tracepoint prints with %s
 *   lost COUNT                 starts a page; 0 leaves out the count
 *   stamp                      an absolute time          discarded      unknown
 *
 * The symbols are "first" at 0xc0001000, "second" at 0xc0001100 and "third" at 0xc0001200. The
 * kernel remembers that thread 7 is "seven". */
#pragma once

#include <glib.h>

enum { DAT_PAGE_BYTES = 4096 };

typedef struct {
    gboolean big_endian;
    gboolean narrow;      /* a 32-bit kernel */
    gboolean narrow_user; /* a 32-bit trace-cmd */
    const char *clock;    /* "local" by default */
    /* For version 7, "none" or "zlib". Without it, the version is 6. */
    const char *compression;
    const char *strings;  /* tracefs's printk_formats */
    const char *instance; /* the script of an instance named "other" */
    /* Lines of "ID VALUE...", with values like printk's arguments, but not aligned. */
    const char *options;
} DatLayout;

void write_dat(const char *path, DatLayout layout, const char *script);
