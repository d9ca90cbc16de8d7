#include "reader/perf/tracing.h"

#include "reader/tracepoint/formats.h"

gboolean tl_perf_read_tracing_data(TlBytes bytes, GHashTable *formats)
{
    tl_bytes_take_text(&bytes); /* the magic and the version */
    bytes.big_endian = tl_bytes_integer(&bytes, 1) != 0;
    guint perf_long_size = tl_bytes_integer(&bytes, 1) == 4 ? 4 : 8;
    tl_bytes_take(&bytes, 4); /* the page size */
    guint long_size = tl_tracepoint_take_headers(&bytes, perf_long_size);
    tl_tracepoint_take_system(&bytes, "ftrace", long_size, formats);
    tl_tracepoint_take_systems(&bytes, long_size, formats);
    return !bytes.failed;
}
