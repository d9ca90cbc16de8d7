#include "reader/recognize.h"

#include "base/io.h"
#include "reader/ftrace/line.h"
#include "reader/unpack.h"

enum { HEAD_BYTES = 16384 };

static gboolean has_event_line(const char *head)
{
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    TlFtraceLine parsed;
    for (char **line = lines; *line; line++)
        if (tl_ftrace_parse_line(*line, &parsed))
            return TRUE;
    return FALSE;
}

TlFormat tl_recognize_file(const char *path, gboolean named)
{
    char head[HEAD_BYTES + 1] = "";
    tl_read_path_at(path, head, HEAD_BYTES, 0);
    if (g_str_has_prefix(head, "PERFILE2") || g_str_has_prefix(head, "2ELIFREP"))
        return TL_FORMAT_PERF;
    if (g_str_has_prefix(head, "\x17\x08\x44tracing"))
        return TL_FORMAT_TRACE_DAT;
    const char *text = tl_ftrace_skip_mark(head);
    if (g_str_has_prefix(text, "# tracer: ") ||
        ((named || g_str_has_prefix(text, "cpus=")) && has_event_line(text)))
        return TL_FORMAT_FTRACE_TEXT;
    return named && tl_is_archive(path) ? TL_FORMAT_ARCHIVE : TL_FORMAT_NONE;
}
