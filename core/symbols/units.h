/* Finds the DWARF compilation unit that has an address. The caller keeps libdw to one thread. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct TlUnits TlUnits;

/* It lasts as long as the program, like its binary. */
TlUnits *tl_units_new(Dwarf *dwarf);
gboolean tl_units_find(TlUnits *units, guint64 address, Dwarf_Die *unit);
