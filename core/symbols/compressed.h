/* Distributions compress their debug files' sections. libdw would inflate them all with zlib, which
 * takes longer than the rest of a report. */
#pragma once

#include <glib.h>
#include <libelf.h>

/* Inflates the DWARF sections that tell of lines and frames, and hides the others from libdw. A
 * section that does not inflate is left as it is. Returns the memory that @elf now uses. */
GPtrArray *tl_inflate_dwarf(Elf *elf);
