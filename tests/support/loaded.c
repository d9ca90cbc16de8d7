#include "support/loaded.h"

#include <math.h>

TlTrace *load_written(TlLoadOptions options)
{
    g_autoptr(GError) error = NULL;
    TlTrace *trace = tl_load((const char *[]){"trace", NULL}, &options, NULL, &error);
    g_assert_no_error(error);
    return trace;
}

TlRange random_trace_range(GRand *random, const TlTrace *trace)
{
    double whole = (double)(trace->end - trace->start);
    gint64 length = (gint64)(whole * pow(10, -5 * pow(g_rand_double(random), 2)));
    gint64 begin = trace->start + (gint64)(g_rand_double(random) * (whole - (double)length));
    return (TlRange){begin, begin + length};
}
