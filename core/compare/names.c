#include "compare/names.h"

#include "base/text.h"

enum { RANDOM_LETTERS = 6, GENERATIONS = 3, FIRST_EPHEMERAL_PORT = 32768 };

#define LETTERS_AND_DIGITS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

typedef gboolean (*NumberTest)(const char *text, const char *digits, gconstpointer data);

static const char *replace_numbers(const char *text, NumberTest varies, gconstpointer data)
{
    g_autoptr(GString) even = g_string_new(NULL);
    for (const char *at = text; *at;) {
        gsize length = strspn(at, G_CSET_DIGITS);
        if (length && varies(text, at, data))
            g_string_append_c(even, '#');
        else
            g_string_append_len(even, at, (gssize)MAX(length, 1));
        at += MAX(length, 1);
    }
    return tl_intern_string(even->str);
}

static gboolean stands_apart(const char *text, const char *digits, gconstpointer unused)
{
    return digits > text && !g_ascii_isalpha(digits[-1]);
}

const char *tl_even_name(const char *name)
{
    return replace_numbers(name, stands_apart, NULL);
}

static gboolean is_no_service(const char *text, const char *digits, gconstpointer unused)
{
    gboolean is_address = strchr(text, '.') || strchr(text, '/') || strstr(text, "::");
    return !is_address ||
           (digits > text && digits[-1] == ':' && strtol(digits, NULL, 10) >= FIRST_EPHEMERAL_PORT);
}

const char *tl_even_channel(const char *name)
{
    return replace_numbers(name, is_no_service, NULL);
}

static gboolean is_id(const char *text, const char *digits, gconstpointer data)
{
    const gint32 *ids = data;
    if (g_str_has_prefix(text, "/proc/") && digits[-1] == '/')
        return TRUE;
    for (guint i = 0; i < GENERATIONS; i++)
        if (ids[i] > 1 && strtol(digits, NULL, 10) == ids[i])
            return TRUE;
    return FALSE;
}

/* mkstemp() draws six letters of either case or digits, which a word seldom looks like. */
static gboolean looks_random(const char *word, gsize length)
{
    for (gsize i = length - RANDOM_LETTERS; length >= RANDOM_LETTERS && i < length; i++)
        if (i > 0 && !g_ascii_islower(word[i]))
            return TRUE;
    return FALSE;
}

static const char *replace_random_words(const char *path)
{
    g_autoptr(GString) even = g_string_new(NULL);
    for (const char *at = path; *at;) {
        gsize length = MAX(strspn(at, LETTERS_AND_DIGITS), 1);
        if (looks_random(at, length))
            g_string_append_c(even, '*');
        else
            g_string_append_len(even, at, (gssize)length);
        at += length;
    }
    return tl_intern_string(even->str);
}

const char *tl_even_path(const char *path, const TlTrace *trace, guint32 process)
{
    gint32 ids[GENERATIONS];
    for (guint i = 0; i < GENERATIONS; i++, process = tl_trace_process(trace, process)->parent)
        ids[i] = tl_trace_thread(trace, tl_trace_process(trace, process)->leader)->tid;
    path = replace_numbers(path, is_id, ids);
    gboolean is_temporary = tl_contains_folded(path, strlen(path), "tmp") ||
                            tl_contains_folded(path, strlen(path), "temp") ||
                            g_str_has_prefix(path, "/dev/shm/");
    return is_temporary ? replace_random_words(path) : path;
}
