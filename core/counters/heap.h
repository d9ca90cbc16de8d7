/* Follows each process's malloc balance: the bytes that it was seen to allocate, and has not freed.
 */
#pragma once

#include "counters/builder.h"
#include "counters/rules.h"

typedef struct TlHeaps TlHeaps;

TlHeaps *tl_heaps_new(const TlTrace *trace, TlCounterBuilder *builder);
void tl_heaps_free(TlHeaps *heaps);
void tl_heaps_see(TlHeaps *heaps, const TlCounterEvent *event);
