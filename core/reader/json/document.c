#include "reader/json/document.h"

#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "reader/ftrace/line.h"
#include "reader/json/cursor.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <unistd.h>

#define EVENTS_KEY "traceEvents"
#define FTRACE_KEY "systemTraceEvents"

enum { BLOCK_BYTES = 64 << 10 };
/* Further ones are only counted. */
enum { MAX_DAMAGED_PLACES = 100, MAX_SKIPPED_NAMES_BYTES = 200 };

typedef struct {
    TlJsonCursor *cursor;
    TlJsonEvents *events;
    GArray *findings;
    const char *shown;
    FILE *ftrace;
    GError *error;
    GString *skipped; /* the names of members */
    guint64 damaged_places;
    gboolean has_ended; /* and a finding says how */
} Document;

/* Where the JSON begins, or NULL. A few lines of other text may precede an object, as when it was
 * pasted from somewhere. */
static const char *find_start(const char *head)
{
    enum { REACH = 256 };
    const char *start = tl_ftrace_skip_mark(head);
    start += strspn(start, " \t\r\n");
    if (*start == '{' || (*start == '[' && start[1 + strspn(start + 1, " \t\r\n,")] == '{'))
        return start;
    start = memchr(head, '{', strnlen(head, REACH));
    return start && start[1 + strspn(start + 1, " \t\r\n")] == '"' &&
                   !tl_ftrace_has_event(head, start - head)
               ? start
               : NULL;
}

static gboolean has_key(const char *text, const char *quoted_key)
{
    for (; (text = strstr(text, quoted_key)); text++) {
        const char *after = text + strlen(quoted_key);
        if (after[strspn(after, " \t\r\n")] == ':')
            return TRUE;
    }
    return FALSE;
}

static gboolean has_outer_key(const char *text)
{
    return has_key(text, "\"" EVENTS_KEY "\"") || has_key(text, "\"" FTRACE_KEY "\"");
}

gboolean tl_json_head_has_events(const char *head)
{
    const char *start = find_start(head);
    return start &&
           (has_outer_key(start) ||
            (has_key(start, "\"ph\"") && (has_key(start, "\"ts\"") || has_key(start, "\"pid\""))));
}

gboolean tl_json_file_has_events(const char *path, const char *head)
{
    enum { OVERLAP = 128 };
    const char *start = find_start(head);
    if (!start || *start != '{')
        return FALSE;
    g_autofree char *block = g_malloc(BLOCK_BYTES + 1);
    gssize got = BLOCK_BYTES;
    for (guint64 at = 0; got == BLOCK_BYTES; at += BLOCK_BYTES - OVERLAP) {
        got = tl_read_path_at(path, block, BLOCK_BYTES, at);
        block[MAX(got, 0)] = '\0';
        if (has_outer_key(block))
            return TRUE;
    }
    return FALSE;
}

/* Nothing from @offset on can be read. */
static void end_early(Document *document, TlJsonResult why, guint64 offset)
{
    if (!document->has_ended)
        tl_findings_add(document->findings, TL_FINDING_DAMAGE,
                        why == TL_JSON_CUT_SHORT
                            ? _("%s is cut short; read it up to byte %" PRIu64 ".")
                            : _("%s is damaged from byte %" PRIu64 " on; skipped the rest."),
                        document->shown, offset);
    document->has_ended = TRUE;
}

static void end_here(Document *document)
{
    gboolean is_at_end = tl_json_peek(document->cursor) == EOF;
    end_early(document, is_at_end ? TL_JSON_CUT_SHORT : TL_JSON_INVALID,
              tl_json_offset(document->cursor));
}

/* Moves to the next object that is an event. */
static gboolean find_event(TlJsonCursor *cursor)
{
    for (int byte; (byte = tl_json_next(cursor)) != EOF;) {
        guint64 offset = tl_json_offset(cursor) - 1;
        if (byte != '{' || tl_json_peek(cursor) != '"')
            continue;
        const GArray *members;
        tl_json_seek(cursor, offset);
        if (tl_json_read(cursor, &members) != TL_JSON_WHOLE) {
            tl_json_seek(cursor, offset + 1);
        } else if (tl_json_is_event(members)) {
            tl_json_seek(cursor, offset);
            return TRUE;
        }
    }
    return FALSE;
}

static void skip_damage(Document *document, TlJsonResult why, guint64 offset)
{
    tl_json_seek(document->cursor, offset + 1);
    if (!find_event(document->cursor))
        end_early(document, why, offset);
    else if (document->damaged_places++ < MAX_DAMAGED_PLACES)
        tl_findings_add(document->findings, TL_FINDING_DAMAGE,
                        _("%s: bytes %" PRIu64 " to %" PRIu64 " are no valid event; skipped them."),
                        document->shown, offset, tl_json_offset(document->cursor) - 1);
}

/* Reads to the array's end, or to the file's: a program that is killed never closes the array.
 * Tracers also leave a comma too many, or write one event on each line with none. */
static void read_events(Document *document)
{
    TlJsonCursor *cursor = document->cursor;
    while (!document->has_ended && tl_json_peek(cursor) != EOF && !tl_json_accept(cursor, ']')) {
        if (tl_json_accept(cursor, ','))
            continue;
        guint64 offset = tl_json_offset(cursor);
        const GArray *members;
        TlJsonResult result =
            tl_json_peek(cursor) == '{' ? tl_json_read(cursor, &members) : TL_JSON_INVALID;
        if (result == TL_JSON_WHOLE)
            tl_json_events_add(document->events, members, offset);
        else
            skip_damage(document, result, offset);
    }
}

static void note_skipped(Document *document, const char *key)
{
    GString *names = document->skipped;
    if (names->len < MAX_SKIPPED_NAMES_BYTES) {
        g_string_append(names, names->len ? ", " : "");
        tl_append_printable(names, key, strnlen(key, MAX_SKIPPED_NAMES_BYTES), FALSE);
    } else if (!g_str_has_suffix(names->str, "…")) {
        g_string_append(names, "…");
    }
}

/* On Windows the member holds other text. */
static void drop_unless_ftrace(Document *document)
{
    g_autofree char *head = g_malloc0(BLOCK_BYTES + 1);
    gssize size = tl_read_at(fileno(document->ftrace), head, BLOCK_BYTES, 0);
    if (size > 0 && tl_ftrace_has_event(head, size))
        return;
    if (size > 1)
        note_skipped(document, FTRACE_KEY);
    g_clear_pointer(&document->ftrace, fclose);
}

static TlJsonResult read_ftrace(Document *document)
{
    int fd = tl_scratch_open();
    document->ftrace = fd < 0 ? NULL : fdopen(fd, "w+");
    if (!document->ftrace) {
        tl_fail_errno(&document->error, TL_ERROR_STORE, tl_scratch_root());
        if (fd >= 0)
            close(fd);
        return TL_JSON_INVALID;
    }
    TlJsonResult result = tl_json_copy_string(document->cursor, document->ftrace);
    /* The string's own end shows that the last line is whole. */
    char last = '\n';
    if (fflush(document->ftrace) == 0 && ftello(document->ftrace) > 0)
        tl_read_at(fd, &last, 1, ftello(document->ftrace) - 1);
    if (result == TL_JSON_WHOLE && last != '\n')
        fputc('\n', document->ftrace);
    if (ferror(document->ftrace) || fseek(document->ftrace, 0, SEEK_SET) != 0)
        tl_fail_errno(&document->error, TL_ERROR_STORE, tl_scratch_root());
    drop_unless_ftrace(document);
    return result;
}

static void read_value(Document *document, const char *key)
{
    TlJsonCursor *cursor = document->cursor;
    if (g_str_equal(key, EVENTS_KEY) && tl_json_accept(cursor, '[')) {
        read_events(document);
        return;
    }
    gboolean is_ftrace =
        tl_json_peek(cursor) == '"' && g_str_equal(key, FTRACE_KEY) && !document->ftrace;
    guint64 offset = tl_json_offset(cursor);
    TlJsonResult result = is_ftrace ? read_ftrace(document) : tl_json_skip(cursor);
    if (result != TL_JSON_WHOLE)
        end_early(document, result, is_ftrace ? tl_json_offset(cursor) : offset);
    else if (!is_ftrace && !g_str_equal(key, "displayTimeUnit") &&
             tl_json_offset(cursor) - offset > strlen("{}"))
        note_skipped(document, key);
}

static void read_object(Document *document)
{
    TlJsonCursor *cursor = document->cursor;
    while (!document->has_ended && !tl_json_accept(cursor, '}')) {
        const GArray *key;
        if (tl_json_accept(cursor, ','))
            continue;
        if (tl_json_peek(cursor) == '"' && tl_json_read(cursor, &key) == TL_JSON_WHOLE &&
            tl_json_accept(cursor, ':')) {
            g_autofree char *name = g_strdup(TL_AT(key, TlJsonMember, 0)->text);
            read_value(document, name);
        } else {
            end_here(document);
        }
    }
}

static gboolean is_at_event(TlJsonCursor *cursor, const char *head)
{
    guint64 offset = tl_json_offset(cursor);
    const GArray *members;
    gboolean is_event = !has_outer_key(head) && tl_json_read(cursor, &members) == TL_JSON_WHOLE &&
                        tl_json_is_event(members);
    tl_json_seek(cursor, offset);
    return is_event;
}

/* The files of several processes may have been joined end to end. */
static void read_all(Document *document, const char *head)
{
    TlJsonCursor *cursor = document->cursor;
    if (is_at_event(cursor, head))
        read_events(document);
    while (!document->has_ended && tl_json_peek(cursor) != EOF) {
        if (tl_json_accept(cursor, '['))
            read_events(document);
        else if (tl_json_accept(cursor, '{'))
            read_object(document);
        else
            end_here(document);
    }
}

static void add_findings(const Document *document)
{
    if (document->damaged_places > MAX_DAMAGED_PLACES)
        tl_findings_add(document->findings, TL_FINDING_DAMAGE,
                        _("%s: skipped further places that are no valid event (%" PRIu64 ")."),
                        document->shown, document->damaged_places - MAX_DAMAGED_PLACES);
    if (document->skipped->len)
        tl_findings_add(document->findings, TL_FINDING_SKIPPED,
                        _("%s: skipped these members beside the events: %s."), document->shown,
                        document->skipped->str);
    tl_json_events_report(document->events, document->findings, document->shown);
}

gboolean tl_json_read_document(TlInput *input, const TlFound *file, TlJsonEvents *events,
                               FILE **ftrace, GError **error)
{
    g_autofree char *head = g_malloc0(BLOCK_BYTES + 1);
    tl_read_path_at(file->path, head, BLOCK_BYTES, 0);
    g_autoptr(TlJsonCursor) cursor = tl_json_cursor_new(file->path, input->cancellable);
    g_autoptr(GString) skipped = g_string_new(NULL);
    Document document = {.cursor = cursor,
                         .events = events,
                         .findings = input->findings,
                         .shown = file->shown,
                         .skipped = skipped};
    tl_json_seek(cursor, (find_start(head) ?: head) - head);
    read_all(&document, head);
    add_findings(&document);
    if (!document.error && tl_json_cursor_check(cursor, file->shown, &document.error)) {
        *ftrace = document.ftrace;
        return TRUE;
    }
    g_clear_pointer(&document.ftrace, fclose);
    g_propagate_error(error, document.error);
    return FALSE;
}
