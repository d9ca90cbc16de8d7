/* A CPU's own row: who ran there, and its interrupts. A stream that is no CPU has one too, which
 * shows only its events. */
#pragma once

#include "paint/row-class.h"

extern const TlRowClass tl_cpu_row_class;
