#include "reader/recognize.h"

#include "base/io.h"
#include "reader/foreign.h"
#include "reader/ftrace/embedded.h"
#include "reader/ftrace/graph-line.h"
#include "reader/json/document.h"
#include "reader/unpack.h"

#include <glib/gi18n.h>

enum { HEAD_BYTES = 16384 };

typedef struct {
    char bytes[HEAD_BYTES + 1];
    const char *text; /* after any byte order mark */
    gsize size;       /* of @text */
} Head;

static void read_head(const char *path, Head *head)
{
    gssize got = tl_read_path_at(path, head->bytes, HEAD_BYTES, 0);
    char *end = head->bytes + MAX(got, 0);
    *end = '\0';
    head->text = tl_ftrace_skip_mark(head->bytes);
    head->size = end - head->text;
}

TlFormat tl_recognize_file(const char *path, gboolean named)
{
    Head head;
    read_head(path, &head);
    if (g_str_has_prefix(head.bytes, "PERFILE2") || g_str_has_prefix(head.bytes, "2ELIFREP"))
        return TL_FORMAT_PERF;
    if (g_str_has_prefix(head.bytes, "\x17\x08\x44tracing"))
        return TL_FORMAT_TRACE_DAT;
    if (tl_ftrace_is_embedded(path, head.text))
        return TL_FORMAT_FTRACE_TEXT;
    if (tl_json_head_has_events(head.text))
        return TL_FORMAT_JSON;
    if (tl_foreign_format(head.text, head.size))
        return TL_FORMAT_NONE;
    if (tl_json_file_has_events(path, head.text))
        return TL_FORMAT_JSON;
    if (tl_ftrace_has_header(head.text))
        return TL_FORMAT_FTRACE_TEXT;
    /* A tar file may show the lines of a trace that it holds, so archives come first. */
    if (named && tl_is_archive(path))
        return TL_FORMAT_ARCHIVE;
    return (named || g_str_has_prefix(head.text, "cpus=")) &&
                   (tl_ftrace_has_event(head.text, head.size) || tl_graph_begins(head.text))
               ? TL_FORMAT_FTRACE_TEXT
               : TL_FORMAT_NONE;
}

const char *tl_recognize_foreign(const char *path)
{
    Head head;
    read_head(path, &head);
    return tl_foreign_format(head.text, head.size);
}

const char *tl_recognize_refusal(const char *path)
{
    char first;
    if (tl_read_path_at(path, &first, 1, 0) == 0)
        return _("the file is empty");
    const char *advice = tl_recognize_foreign(path);
    return advice ? advice : _("not a trace in a format that Threadline reads");
}
