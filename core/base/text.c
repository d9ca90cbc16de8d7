#include "base/text.h"

#include <string.h>

/* Not GLib's quarks: their table leaks a copy of itself at every 2048th string, which for the names
 * of a million threads would be gigabytes. */
const char *tl_intern_string(const char *text)
{
    static GMutex lock;
    static GStringChunk *texts;
    if (!text)
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    texts = texts ? texts : g_string_chunk_new(64 << 10);
    return g_string_chunk_insert_const(texts, text);
}

const char *tl_intern(const char *bytes, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, length);
    return tl_intern_string(valid);
}

const char *tl_intern_hex(const guint8 *bytes, gsize size)
{
    g_autoptr(GString) hex = g_string_new(NULL);
    for (gsize i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return tl_intern_string(hex->str);
}

const char *tl_intern_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tl_intern(text, -1);
}

void tl_append_printable(GString *out, const char *bytes, gsize length, gboolean quoted)
{
    gsize plain = 0;
    while (plain < length && g_ascii_isprint(bytes[plain]) && bytes[plain] != '"' &&
           bytes[plain] != '\\')
        plain++;
    tl_append_bytes(out, bytes, plain);
    if (plain == length)
        return;
    g_autofree char *valid = g_utf8_make_valid(bytes + plain, (gssize)(length - plain));
    for (const char *c = valid; *c; c++) {
        if (*c == '\n')
            g_string_append(out, "\\n");
        else if (g_ascii_iscntrl(*c))
            g_string_append_printf(out, "\\x%02x", *c);
        else if (quoted && (*c == '"' || *c == '\\'))
            g_string_append_c(g_string_append_c(out, '\\'), *c);
        else
            g_string_append_c(out, *c);
    }
}

gboolean tl_contains_folded(const char *bytes, gsize length, const char *needle)
{
    gsize wanted = strlen(needle);
    if (wanted == 0)
        return TRUE;
    for (gsize i = 0; i + wanted <= length; i++)
        if ((bytes[i] | 0x20) == (needle[0] | 0x20) &&
            g_ascii_strncasecmp(bytes + i, needle, wanted) == 0)
            return TRUE;
    return FALSE;
}

/* By hand, because printf is most of the cost of exporting millions of events. */
void tl_append_integer(GString *out, gint64 value, gboolean is_signed, gboolean hex)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    gboolean negative = is_signed && value < 0;
    guint64 rest = negative ? -(guint64)value : (guint64)value;
    if (hex) {
        g_string_append(out, "0x");
        for (rest = value; rest || first == end; rest /= 16)
            *--first = "0123456789abcdef"[rest % 16];
    }
    for (; rest >= 100; rest /= 100) {
        guint pair = rest % 100;
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    for (; rest || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (negative && !hex)
        *--first = '-';
    tl_append_bytes(out, first, end - first);
}

void tl_append_real(GString *out, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    g_string_append(out, text);
}

void tl_append_shell_word(GString *command, const char *word)
{
    gboolean is_plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:")];
    g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted ? quoted : word);
}

void tl_append_shell_option(GString *command, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(command, " --%s", name);
    tl_append_shell_word(command, value);
}
