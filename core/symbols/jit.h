/* The list /tmp/perf-PID.map, in which a JIT compiler names the code that it made. */
#pragma once

#include "symbols/table.h"

typedef struct TlJitList TlJitList;

TlJitList *tl_jit_list_new(GBytes *content);
void tl_jit_list_free(TlJitList *list);
/* NULL if there is none. The list has no times: where code replaced other code, the last wins. */
const TlSymbol *tl_jit_list_find(const TlJitList *list, guint64 address);

/* Whether a mapping of this name is no file's, and so may hold such code. */
gboolean tl_jit_may_use(const char *mapping);
/* Whether a mapping is named after the list for it. */
gboolean tl_jit_is_list(const char *mapping);
