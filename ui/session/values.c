#include "session/values.h"

static TlRange *copy_range(const TlRange *range)
{
    return g_memdup2(range, sizeof *range);
}

G_DEFINE_BOXED_TYPE(TlTrace, tl_trace, tl_trace_ref, tl_trace_unref)
G_DEFINE_BOXED_TYPE(TlRange, tl_range, copy_range, g_free)
