/* Text from a trace, which may be any bytes. */
#pragma once

#include <glib.h>

/* Interns @length bytes (-1: up to the NUL) as valid UTF-8. Equal texts give the same pointer. */
const char *tl_intern(const char *bytes, gssize length);
/* The same for text that is known to be valid, or NULL. */
const char *tl_intern_string(const char *text);
const char *tl_intern_hex(const guint8 *bytes, gsize size);
const char *tl_intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Appends bytes as valid UTF-8 on one line: control characters are escaped as in C, and so are
 * quotes and backslashes if @quoted. */
void tl_append_printable(GString *out, const char *bytes, gsize length, gboolean quoted);

/* Each appends a space and then words for a shell, quoted if they need it. The second appends
 * nothing if @value is NULL. */
void tl_append_shell_word(GString *command, const char *word);
void tl_append_shell_option(GString *command, const char *name, const char *value);

/* Whether @needle occurs in the bytes, ignoring ASCII case. */
gboolean tl_contains_folded(const char *bytes, gsize length, const char *needle);

void tl_append_integer(GString *out, gint64 value, gboolean is_signed, gboolean hex);
/* As few digits as give the value back, in every locale. */
void tl_append_real(GString *out, double value);

/* g_string_append_len(), which GLib inlines only from 2.76. */
static inline void tl_append_bytes(GString *out, const char *bytes, gsize length)
{
    if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
        g_string_append_len(out, bytes, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, bytes, length);
    out->str[out->len += length] = '\0';
}
