#include "reader/ftrace/embedded.h"

#include "base/error.h"
#include "base/io.h"
#include "reader/ftrace/line.h"

#include <glib/gi18n.h>
#include <json.h>
#include <sys/stat.h>

#define JSON_KEY "\"systemTraceEvents\""
#define SCRIPT_END "</script>"

/* The file and its text are held in memory. */
enum { MAX_BYTES = 1 << 30, BLOCK_BYTES = 64 << 10 };

typedef enum { WRAPPER_NONE, WRAPPER_PAGE, WRAPPER_ZLIB } Wrapper;

typedef struct {
    const char *begin, *end;
} Span;

typedef struct {
    TlInput *input;
    const char *shown;
    GString *text;
    guint other_parts; /* of a page, with no ftrace text */
    gboolean has_json_events, is_cut_short, is_too_large;
} Extraction;

static const char *find(Span span, const char *needle)
{
    return memmem(span.begin, span.end - span.begin, needle, strlen(needle));
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static const char *line_end(Span span)
{
    const char *end = memchr(span.begin, '\n', span.end - span.begin);
    return end ? end : span.end;
}

/* Where the stream of "atrace -z" begins, or NULL. */
static const char *zlib_stream(const char *head)
{
    const char *stream = tl_ftrace_skip_atrace_words(head);
    return stream > head && stream[0] == 0x78 && stream[1] && strchr("\x01\x9c\xda", stream[1])
               ? stream
               : NULL;
}

static gboolean begins_object(const char *text)
{
    text = skip_space(tl_ftrace_skip_mark(text));
    return *text == '{' && *skip_space(text + 1) == '"';
}

static Wrapper wrapper_of(const char *head)
{
    static const char *const tags[] = {"<!doctype html", "<html", "<head", "<script", "<!--"};
    if (zlib_stream(head))
        return WRAPPER_ZLIB;
    head = skip_space(tl_ftrace_skip_mark(head));
    for (guint i = 0; i < G_N_ELEMENTS(tags); i++)
        if (g_ascii_strncasecmp(head, tags[i], strlen(tags[i])) == 0)
            return WRAPPER_PAGE;
    return WRAPPER_NONE;
}

/* Where the value of a JSON member begins, or NULL. Inside a string, the key's quotes would be
 * escaped. Searching spares us a tree of all the other events, ten times the size of the file. */
static const char *json_value(Span json, const char *key)
{
    for (const char *at; (at = find(json, key)); json.begin = at + 1) {
        const char *colon = skip_space(at + strlen(key));
        if (*colon == ':')
            return MIN(skip_space(colon + 1), json.end);
    }
    return NULL;
}

static void add_text(Extraction *extraction, const char *text, gsize size)
{
    GString *out = extraction->text;
    if (out->len && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
    extraction->is_too_large |= out->len + size > MAX_BYTES;
    if (!extraction->is_too_large)
        g_string_append_len(out, text, (gssize)size);
}

static gboolean add_json(Extraction *extraction, Span json)
{
    const char *value = json_value(json, JSON_KEY), *events = json_value(json, "\"traceEvents\"");
    if (!value || *value != '"')
        return FALSE;
    json_tokener *tokener = json_tokener_new();
    json_object *string = json_tokener_parse_ex(tokener, value, (int)(json.end - value));
    /* Close a string that is cut short. If it ends in a backslash, that takes two quotes. */
    for (int i = 0; i < 2 && json_tokener_get_error(tokener) == json_tokener_continue; i++) {
        extraction->is_cut_short = TRUE;
        string = json_tokener_parse_ex(tokener, "\"", 1);
    }
    gboolean found = string != NULL;
    if (found)
        add_text(extraction, json_object_get_string(string), json_object_get_string_len(string));
    extraction->has_json_events |= events && *events == '[' && *skip_space(events + 1) != ']';
    json_object_put(string);
    json_tokener_free(tokener);
    return found;
}

/* A page has a part for each agent that recorded: ftrace, a list of processes, Chrome and so on. */
static void add_part(Extraction *extraction, Span part)
{
    gsize size = part.end - part.begin;
    if (begins_object(part.begin))
        extraction->other_parts += !add_json(extraction, part);
    else if (tl_ftrace_has_event(part.begin, MIN(size, BLOCK_BYTES)))
        add_text(extraction, part.begin, size);
    else
        extraction->other_parts += skip_space(part.begin) < part.end;
}

/* The first systrace wrote a JavaScript string. It ended each line with \n\ and escaped nothing. */
static void add_string_part(Extraction *extraction, Span part)
{
    static const char *const endings[] = {"\\n\\", "\\n\";", "\";"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *end; part.begin < part.end; part.begin = end + 1) {
        end = line_end(part);
        gsize length = end - part.begin - (end > part.begin && end[-1] == '\r');
        for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
            gsize size = strlen(endings[i]);
            if (length >= size && memcmp(part.begin + length - size, endings[i], size) == 0) {
                length -= size;
                break;
            }
        }
        g_string_append_c(g_string_append_len(text, part.begin, (gssize)length), '\n');
    }
    add_part(extraction, (Span){.begin = text->str, .end = text->str + text->len});
}

static void add_inflated(Extraction *extraction, const void *packed, gsize size,
                         GZlibCompressorFormat format)
{
    g_autoptr(GInputStream) bytes = g_memory_input_stream_new_from_data(packed, (gssize)size, NULL);
    g_autoptr(GZlibDecompressor) inflater = g_zlib_decompressor_new(format);
    g_autoptr(GInputStream) stream = g_converter_input_stream_new(bytes, G_CONVERTER(inflater));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    gssize got;
    while ((got = g_input_stream_read(stream, block, BLOCK_BYTES, extraction->input->cancellable,
                                      NULL)) > 0 &&
           text->len <= MAX_BYTES)
        g_string_append_len(text, block, got);
    extraction->is_cut_short |= got < 0;
    extraction->is_too_large |= text->len > MAX_BYTES;
    if (!extraction->is_too_large)
        add_part(extraction, (Span){.begin = text->str, .end = text->str + text->len});
}

/* trace2html writes each part under gzip and Base64. */
static void add_packed_part(Extraction *extraction, Span part)
{
    g_autofree char *encoded = g_strndup(part.begin, part.end - part.begin);
    gsize size;
    const guchar *packed = g_base64_decode_inplace(encoded, &size);
    add_inflated(extraction, packed, size, G_ZLIB_COMPRESSOR_FORMAT_GZIP);
}

/* How each generation of the page opens a part. The viewer's code, which is in the same page,
 * quotes these with other escapes. */
static const struct {
    const char *opening;
    void (*add)(Extraction *extraction, Span part);
} wrappings[] = {
    {.opening = "<script class=\"trace-data\" type=\"application/text\">", .add = add_part},
    {.opening = "<script class=\"trace-data\">", .add = add_part},
    {.opening = "var linuxPerfData = \"\\\n", .add = add_string_part},
    {.opening = "var linuxPerfData = \"\\\r\n", .add = add_string_part},
    {.opening = "<script id=\"viewer-data\" type=\"text/plain\">", .add = add_packed_part},
    {.opening = "<script id=\"viewer-data\" type=\"application/json\">", .add = add_packed_part},
};

/* A mark may hold the closing tag, which systrace does not escape. Then more events follow. */
static const char *part_end(Span rest)
{
    for (const char *tag; (tag = find(rest, SCRIPT_END));) {
        rest.begin = MIN(line_end((Span){.begin = tag, .end = rest.end}) + 1, rest.end);
        gsize next_length = line_end(rest) - rest.begin;
        if (find((Span){.begin = tag, .end = rest.begin}, "<script") ||
            !tl_ftrace_has_event(rest.begin, next_length))
            return tag;
    }
    return NULL;
}

static void add_page(Extraction *extraction, Span page)
{
    for (guint i = 0; i < G_N_ELEMENTS(wrappings); i++) {
        Span rest = page;
        for (const char *at;
             !extraction->is_too_large && (at = find(rest, wrappings[i].opening));) {
            rest.begin = at + strlen(wrappings[i].opening);
            const char *end = part_end(rest);
            Span part = {.begin = rest.begin, .end = end ? end : page.end};
            extraction->is_cut_short |= !end;
            rest.begin = part.end;
            while (part.end > part.begin && strchr(" \t", part.end[-1]))
                part.end--;
            if (part.end - part.begin > 1)
                wrappings[i].add(extraction, part);
        }
    }
}

static gboolean has_opening(Span block)
{
    for (guint i = 0; i < G_N_ELEMENTS(wrappings); i++)
        if (find(block, wrappings[i].opening))
            return TRUE;
    return FALSE;
}

gboolean tl_ftrace_is_embedded(const char *path, const char *head)
{
    enum { OVERLAP = 128 };
    Wrapper wrapper = wrapper_of(head);
    if (wrapper == WRAPPER_NONE || wrapper == WRAPPER_ZLIB)
        return wrapper == WRAPPER_ZLIB;
    g_autofree char *block = g_malloc(BLOCK_BYTES + 1);
    gssize got = BLOCK_BYTES;
    for (guint64 at = 0; got == BLOCK_BYTES && at < MAX_BYTES; at += BLOCK_BYTES - OVERLAP) {
        if ((got = tl_read_path_at(path, block, BLOCK_BYTES, at)) < 0)
            return FALSE;
        block[got] = '\0';
        if (has_opening((Span){.begin = block, .end = block + got}))
            return TRUE;
    }
    return FALSE;
}

static void add_findings(const Extraction *extraction)
{
    GArray *findings = extraction->input->findings;
    if (extraction->has_json_events)
        tl_findings_add(findings, TL_FINDING_SKIPPED,
                        _("%s: only the ftrace text is read, and not the JSON's “traceEvents”. "
                          "Save that part of the page as a file, and open it."),
                        extraction->shown);
    if (extraction->other_parts)
        tl_findings_add(findings, TL_FINDING_SKIPPED,
                        _("%s: skipped the parts of the page that hold no ftrace text (%u). A "
                          "browser shows those."),
                        extraction->shown, extraction->other_parts);
    if (extraction->is_cut_short)
        tl_findings_add(findings, TL_FINDING_DAMAGE,
                        _("%s: the trace inside the file is cut short."), extraction->shown);
}

static gboolean fail_too_large(const TlFound *file, GError **error)
{
    return tl_fail(
        error, TL_ERROR_INPUT,
        _("%s: a file that wraps ftrace text may hold at most 1 GiB; save the text as a file"),
        file->shown);
}

gboolean tl_ftrace_extract(TlInput *input, const TlFound *file, GString **text, GError **error)
{
    char head[1024] = "";
    struct stat status;
    tl_read_path_at(file->path, head, sizeof head - 1, 0);
    *text = NULL;
    if (!tl_ftrace_is_embedded(file->path, head))
        return TRUE;
    if (stat(file->path, &status) != 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
    if (status.st_size > MAX_BYTES)
        return fail_too_large(file, error);
    g_autofree char *whole = g_malloc(status.st_size + 1);
    gssize size = tl_read_path_at(file->path, whole, status.st_size, 0);
    if (size < 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
    whole[size] = '\0';

    g_autoptr(GString) found = g_string_new(NULL);
    Extraction extraction = {.input = input, .shown = file->shown, .text = found};
    const char *stream = zlib_stream(whole);
    if (stream)
        add_inflated(&extraction, stream, whole + size - stream, G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    else
        add_page(&extraction, (Span){.begin = whole, .end = whole + size});
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return FALSE;
    if (extraction.is_too_large)
        return fail_too_large(file, error);
    if (!found->len && stream)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: atrace's compressed output is damaged, or holds no event"),
                       file->shown);
    if (!found->len)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: this is a trace viewer's page without ftrace text, which Threadline "
                         "does not read. Open it in a browser."),
                       file->shown);
    /* The wrapper's own end shows that the last line is whole. */
    if (!extraction.is_cut_short)
        add_text(&extraction, "", 0);
    add_findings(&extraction);
    *text = g_steal_pointer(&found);
    return TRUE;
}
