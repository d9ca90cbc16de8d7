#include "reader/perf/tracing.h"

#include "base/isolate.h"
#include "reader/tracepoint/formats.h"

#include <event-parse.h>

static const char *take_name(TlBytes *bytes)
{
    TlBytes name = tl_bytes_take(bytes, tl_bytes_text_length(*bytes) + 1);
    return name.failed ? "" : (const char *)name.at;
}

static TlBytes take_file(TlBytes *bytes)
{
    return tl_bytes_take(bytes, tl_bytes_integer(bytes, 8));
}

static void parse_system(struct tep_handle *parser, const char *system, TlBytes *bytes)
{
    for (guint64 count = tl_bytes_integer(bytes, 4); count > 0 && !bytes->failed; count--) {
        TlBytes format = take_file(bytes);
        tep_parse_event(parser, (const char *)format.at, format.left, system);
    }
}

static void parse_in_child(FILE *out, const void *data)
{
    TlBytes bytes = *(const TlBytes *)data;
    struct tep_handle *parser = tep_alloc();
    take_name(&bytes); /* the magic and the version */
    bytes.big_endian = tl_bytes_integer(&bytes, 1) != 0;
    tep_set_long_size(parser, (int)tl_bytes_integer(&bytes, 1));
    tep_set_page_size(parser, (int)tl_bytes_integer(&bytes, 4));
    for (int ring_buffer_headers = 2; ring_buffer_headers > 0; ring_buffer_headers--) {
        take_name(&bytes);
        take_file(&bytes);
    }
    parse_system(parser, "ftrace", &bytes);
    for (guint64 count = tl_bytes_integer(&bytes, 4); count > 0 && !bytes.failed; count--)
        parse_system(parser, take_name(&bytes), &bytes);
    if (!bytes.failed)
        tl_tracepoint_formats_send(parser, out);
}

gboolean tl_perf_read_tracing_data(TlBytes bytes, GHashTable *formats)
{
    g_auto(TlChild) child = {0};
    return tl_child_start(&child, parse_in_child, &bytes, NULL) &&
           tl_tracepoint_formats_receive(child.answers, formats);
}
