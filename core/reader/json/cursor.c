#include "reader/json/cursor.h"

#include "base/error.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <yajl_parse.h>

enum { BLOCK_BYTES = 256 << 10 };

/* A member whose texts are offsets, since their buffer still grows. */
typedef struct {
    gsize path, text;
    TlJsonType type;
} Placed;

struct TlJsonCursor {
    char *path;
    GCancellable *cancellable;
    int cause; /* the errno of a failed read, or 0 */
    guint8 *block;
    guint64 block_offset;
    gsize size, at;

    /* Of the value that is being read. */
    gboolean is_skipped, is_complete, has_advanced;
    guint depth;
    guint array_depth; /* of the outermost open array, or 0 */
    GString *keys, *texts;
    gsize key_starts[TL_MAX_NESTING + 1]; /* in @keys, by depth */
    GArray *placed, *members;
};

TlJsonCursor *tl_json_cursor_new(const char *path, GCancellable *cancellable)
{
    TlJsonCursor *cursor = g_new(TlJsonCursor, 1);
    *cursor = (TlJsonCursor){.path = g_strdup(path),
                             .cancellable = cancellable,
                             .block = g_malloc(BLOCK_BYTES),
                             .keys = g_string_new(NULL),
                             .texts = g_string_new(NULL),
                             .placed = TL_ARRAY_NEW(Placed),
                             .members = TL_ARRAY_NEW(TlJsonMember)};
    return cursor;
}

void tl_json_cursor_free(TlJsonCursor *cursor)
{
    g_free(cursor->path);
    g_free(cursor->block);
    g_string_free(cursor->keys, TRUE);
    g_string_free(cursor->texts, TRUE);
    g_array_unref(cursor->placed);
    g_array_unref(cursor->members);
    g_free(cursor);
}

gboolean tl_json_cursor_check(const TlJsonCursor *cursor, const char *shown, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cursor->cancellable, error))
        return FALSE;
    errno = cursor->cause;
    return !cursor->cause || tl_fail_errno(error, TL_ERROR_INPUT, shown);
}

guint64 tl_json_offset(const TlJsonCursor *cursor)
{
    return cursor->block_offset + cursor->at;
}

void tl_json_seek(TlJsonCursor *cursor, guint64 offset)
{
    if (offset < cursor->block_offset || offset > cursor->block_offset + cursor->size) {
        cursor->block_offset = offset;
        cursor->size = 0;
    }
    cursor->at = offset - cursor->block_offset;
}

static gboolean has_bytes(TlJsonCursor *cursor)
{
    if (G_LIKELY(cursor->at < cursor->size))
        return TRUE;
    if (cursor->cause || g_cancellable_is_cancelled(cursor->cancellable))
        return FALSE;
    guint64 offset = tl_json_offset(cursor);
    gssize got = tl_read_path_at(cursor->path, cursor->block, BLOCK_BYTES, offset);
    if (got < 0)
        cursor->cause = errno;
    if (got <= 0)
        return FALSE;
    cursor->block_offset = offset;
    cursor->size = got;
    cursor->at = 0;
    return TRUE;
}

static int next_byte(TlJsonCursor *cursor)
{
    return has_bytes(cursor) ? cursor->block[cursor->at++] : EOF;
}

int tl_json_peek(TlJsonCursor *cursor)
{
    for (; has_bytes(cursor); cursor->at++)
        if (!g_ascii_isspace(cursor->block[cursor->at]))
            return cursor->block[cursor->at];
    return EOF;
}

int tl_json_next(TlJsonCursor *cursor)
{
    return tl_json_peek(cursor) == EOF ? EOF : next_byte(cursor);
}

gboolean tl_json_accept(TlJsonCursor *cursor, char expected)
{
    return tl_json_peek(cursor) == expected && next_byte(cursor) == expected;
}

/* What follows are yajl's callbacks, which return whether to go on. An array is kept as its JSON
 * text, with everything in it. */

static void begin_member(TlJsonCursor *cursor, TlJsonType type)
{
    GString *texts = cursor->texts;
    TL_APPEND(cursor->placed, Placed, .path = texts->len,
              .text = texts->len + cursor->keys->len + 1, .type = type);
    tl_append_bytes(texts, cursor->keys->str, cursor->keys->len + 1);
}

static void append_element(GString *texts, const char *text, gsize length, gboolean quoted)
{
    if (!strchr("[{:", texts->str[texts->len - 1]))
        g_string_append_c(texts, ',');
    if (quoted) {
        tl_append_printable(g_string_append_c(texts, '"'), text, length, TRUE);
        g_string_append_c(texts, '"');
    } else {
        tl_append_bytes(texts, text, length);
    }
}

static int advance(TlJsonCursor *cursor)
{
    cursor->has_advanced = TRUE;
    cursor->is_complete = cursor->depth == 0;
    return cursor->texts->len <= TL_MAX_EVENT_BYTES / 2;
}

static int add_scalar(TlJsonCursor *cursor, TlJsonType type, const char *text, gsize length)
{
    if (cursor->is_skipped)
        return advance(cursor);
    if (cursor->array_depth) {
        append_element(cursor->texts, text, length, type == TL_JSON_STRING);
    } else {
        begin_member(cursor, type);
        tl_append_bytes(cursor->texts, text, length);
        g_string_append_c(cursor->texts, '\0');
    }
    return advance(cursor);
}

static int on_null(void *cursor)
{
    return add_scalar(cursor, TL_JSON_LITERAL, "null", strlen("null"));
}

static int on_boolean(void *cursor, int value)
{
    const char *text = value ? "true" : "false";
    return add_scalar(cursor, TL_JSON_LITERAL, text, strlen(text));
}

static int on_number(void *cursor, const char *text, size_t length)
{
    return add_scalar(cursor, TL_JSON_NUMBER, text, length);
}

static int on_string(void *cursor, const unsigned char *text, size_t length)
{
    return add_scalar(cursor, TL_JSON_STRING, (const char *)text, length);
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
    TlJsonCursor *cursor = data;
    if (cursor->is_skipped)
        return advance(cursor);
    if (cursor->array_depth) {
        append_element(cursor->texts, (const char *)text, length, TRUE);
        g_string_append_c(cursor->texts, ':');
    } else {
        g_string_truncate(cursor->keys, cursor->key_starts[cursor->depth]);
        if (cursor->depth > 1)
            g_string_append_c(cursor->keys, '.');
        tl_append_bytes(cursor->keys, (const char *)text, length);
    }
    return advance(cursor);
}

static int open_level(TlJsonCursor *cursor, char bracket)
{
    if (cursor->depth == TL_MAX_NESTING)
        return FALSE;
    cursor->key_starts[++cursor->depth] = cursor->keys->len;
    if (cursor->array_depth) {
        append_element(cursor->texts, &bracket, 1, FALSE);
    } else if (bracket == '[' && !cursor->is_skipped) {
        begin_member(cursor, TL_JSON_ARRAY);
        g_string_append_c(cursor->texts, bracket);
        cursor->array_depth = cursor->depth;
    }
    return advance(cursor);
}

static int close_level(TlJsonCursor *cursor, char bracket)
{
    if (cursor->array_depth)
        g_string_append_c(cursor->texts, bracket);
    if (cursor->array_depth == cursor->depth) {
        g_string_append_c(cursor->texts, '\0');
        cursor->array_depth = 0;
    }
    cursor->depth--;
    return advance(cursor);
}

static int on_object_start(void *cursor)
{
    return open_level(cursor, '{');
}

static int on_object_end(void *cursor)
{
    return close_level(cursor, '}');
}

static int on_array_start(void *cursor)
{
    return open_level(cursor, '[');
}

static int on_array_end(void *cursor)
{
    return close_level(cursor, ']');
}

static TlJsonResult feed(TlJsonCursor *cursor, yajl_handle parser)
{
    /* yajl holds a whole token, so one that never ends must be given up. */
    for (gsize in_token = 0; !cursor->is_complete;) {
        if (!has_bytes(cursor))
            return TL_JSON_CUT_SHORT;
        gsize size = cursor->size - cursor->at;
        cursor->has_advanced = FALSE;
        if (yajl_parse(parser, cursor->block + cursor->at, size) != yajl_status_ok)
            return TL_JSON_INVALID;
        cursor->at += cursor->is_complete ? yajl_get_bytes_consumed(parser) : size;
        in_token = cursor->has_advanced ? 0 : in_token + size;
        if (in_token > TL_MAX_EVENT_BYTES / 2)
            return TL_JSON_INVALID;
    }
    return TL_JSON_WHOLE;
}

static TlJsonResult parse_value(TlJsonCursor *cursor, gboolean is_skipped)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object_start,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array_start,
                                             .yajl_end_array = on_array_end};
    cursor->is_skipped = is_skipped;
    cursor->is_complete = FALSE;
    cursor->depth = cursor->array_depth = 0;
    g_string_truncate(cursor->keys, 0);
    g_string_truncate(cursor->texts, 0);
    g_array_set_size(cursor->placed, 0);
    yajl_handle parser = yajl_alloc(&callbacks, NULL, cursor);
    yajl_config(parser, yajl_allow_trailing_garbage, 1);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    TlJsonResult result = feed(cursor, parser);
    yajl_free(parser);
    return result;
}

TlJsonResult tl_json_read(TlJsonCursor *cursor, const GArray **members)
{
    TlJsonResult result = parse_value(cursor, FALSE);
    *members = g_array_set_size(cursor->members, result == TL_JSON_WHOLE ? cursor->placed->len : 0);
    for (guint i = 0; i < cursor->members->len; i++) {
        const Placed *placed = TL_AT(cursor->placed, Placed, i);
        *TL_AT(cursor->members, TlJsonMember, i) =
            (TlJsonMember){.path = cursor->texts->str + placed->path,
                           .text = cursor->texts->str + placed->text,
                           .type = placed->type};
    }
    return result;
}

TlJsonResult tl_json_skip(TlJsonCursor *cursor)
{
    return tl_json_peek(cursor) == '"' ? tl_json_copy_string(cursor, NULL)
                                       : parse_value(cursor, TRUE);
}

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* The four digits after "\u". */
static gunichar read_code_unit(TlJsonCursor *cursor)
{
    gunichar unit = 0;
    for (int i = 0; i < 4; i++) {
        if (!has_bytes(cursor) || !g_ascii_isxdigit(cursor->block[cursor->at]))
            return REPLACEMENT_CHARACTER;
        unit = unit << 4 | g_ascii_xdigit_value((char)next_byte(cursor));
    }
    return unit;
}

/* A character beyond 16 bits is written as two escapes. */
static gunichar read_code_point(TlJsonCursor *cursor)
{
    gunichar high = read_code_unit(cursor);
    if (high >> 10 != 0xd800 >> 10)
        return high;
    guint64 offset = tl_json_offset(cursor);
    int backslash = next_byte(cursor);
    gunichar low = backslash == '\\' && next_byte(cursor) == 'u' ? read_code_unit(cursor) : 0;
    if (low >> 10 == 0xdc00 >> 10)
        return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
    tl_json_seek(cursor, offset);
    return REPLACEMENT_CHARACTER;
}

static void copy_escape(TlJsonCursor *cursor, FILE *out)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    int letter = next_byte(cursor);
    if (!out || letter == EOF)
        return;
    const char *known = letter ? strchr(letters, letter) : NULL;
    char bytes[6];
    if (letter == 'u')
        fwrite(bytes, 1, g_unichar_to_utf8(read_code_point(cursor), bytes), out);
    else
        putc_unlocked(known ? meanings[known - letters] : letter, out);
}

/* Not by yajl, which would hold all of the string, and gives nothing of one that is cut short. */
TlJsonResult tl_json_copy_string(TlJsonCursor *cursor, FILE *out)
{
    if (!tl_json_accept(cursor, '"'))
        return TL_JSON_INVALID;
    for (int byte; (byte = next_byte(cursor)) != '"';) {
        if (byte == EOF)
            return TL_JSON_CUT_SHORT;
        if (byte == '\\')
            copy_escape(cursor, out);
        else if (out)
            putc_unlocked(byte, out);
    }
    return TL_JSON_WHOLE;
}
