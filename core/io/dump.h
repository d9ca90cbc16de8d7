/* The descriptors that were open when the recording began, from LTTng's state dump. */
#pragma once

#include "io/ids.h"
#include "io/kernel.h"

typedef struct TlDump TlDump;

TlDump *tl_dump_new(TlKernel *kernel, const TlIds *ids);
void tl_dump_free(TlDump *dump);

gboolean tl_dump_reads(const TlClass *class);
void tl_dump_see(TlDump *dump, guint32 host, gint64 time, const TlClass *class, TlPayload payload);
