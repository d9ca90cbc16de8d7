/* Reads the JSON values of a file one at a time, so that memory does not grow with the file. */
#pragma once

#include "base/array.h"

#include <gio/gio.h>
#include <stdio.h>

typedef enum {
    TL_JSON_STRING,
    TL_JSON_NUMBER,
    TL_JSON_LITERAL, /* true, false or null */
    TL_JSON_ARRAY,
} TlJsonType;

typedef struct {
    const char *path; /* the keys that lead to it, with dots between them */
    const char *text; /* a string's content, or else the value as JSON */
    TlJsonType type;
} TlJsonMember;

typedef struct TlJsonCursor TlJsonCursor;

/* The file seems to end once @cancellable is cancelled. */
TlJsonCursor *tl_json_cursor_new(const char *path, GCancellable *cancellable);
void tl_json_cursor_free(TlJsonCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlJsonCursor, tl_json_cursor_free)
/* Fails if the file seemed to end because it could not be read, or was cancelled. */
gboolean tl_json_cursor_check(const TlJsonCursor *cursor, const char *shown, GError **error);

guint64 tl_json_offset(const TlJsonCursor *cursor);
void tl_json_seek(TlJsonCursor *cursor, guint64 offset);
/* Skips white space, and returns the byte that is then next, or EOF. */
int tl_json_peek(TlJsonCursor *cursor);
/* The same, and moves past that byte. */
int tl_json_next(TlJsonCursor *cursor);
/* Moves past the next byte if it is @expected. */
gboolean tl_json_accept(TlJsonCursor *cursor, char expected);

typedef enum { TL_JSON_WHOLE, TL_JSON_CUT_SHORT, TL_JSON_INVALID } TlJsonResult;

/* Reads a value of at most TL_MAX_EVENT_BYTES. @members is then the TlJsonMember of it and of all
 * objects in it, until the cursor is used again. */
TlJsonResult tl_json_read(TlJsonCursor *cursor, const GArray **members);
/* Passes over a value of any size. */
TlJsonResult tl_json_skip(TlJsonCursor *cursor);
/* Writes the content of a string of any length to @out, which may be NULL. */
TlJsonResult tl_json_copy_string(TlJsonCursor *cursor, FILE *out);
