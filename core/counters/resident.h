/* Follows each process's resident memory, which the kernel reports in parts. */
#pragma once

#include "counters/builder.h"
#include "counters/rules.h"

typedef struct TlResident TlResident;

TlResident *tl_resident_new(const TlTrace *trace, TlCounterBuilder *builder);
void tl_resident_free(TlResident *resident);
void tl_resident_see(TlResident *resident, const TlCounterEvent *event);
