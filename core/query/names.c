#include "query/names.h"

#include "base/text.h"
#include "query/syntax.h"

#define FIELD_PREFIX "fields."

enum { MAX_COMPARED = 64 };

static const char *const built_in[TL_NAME_FIELD] = {"event", "cpu",     "tid", "pid",
                                                    "comm",  "channel", "time"};

TlNameKind tl_name_kind(const char *name, const char **field)
{
    for (guint kind = 0; kind < TL_NAME_FIELD; kind++)
        if (g_str_equal(name, built_in[kind]))
            return kind;
    if (field)
        *field = g_str_has_prefix(name, FIELD_PREFIX) ? name + strlen(FIELD_PREFIX) : name;
    return TL_NAME_FIELD;
}

static void add_once(GPtrArray *words, GHashTable *seen, const char *word)
{
    if (*word && g_hash_table_add(seen, (gpointer)word))
        g_ptr_array_add(words, (gpointer)word);
}

static int compare_words(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The values of a built-in name that is text, or for TL_NAME_FIELD all names. Interned. */
static GPtrArray *known_words(const TlTrace *trace, TlNameKind kind)
{
    GPtrArray *words = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (!*TL_AT(trace->class_counts, guint64, id))
            continue;
        if (kind == TL_NAME_EVENT || kind == TL_NAME_CHANNEL)
            add_once(words, seen, kind == TL_NAME_EVENT ? class->name : class->channel);
        for (guint i = 0; kind == TL_NAME_FIELD && i < class->n_fields; i++) {
            const char *name = class->fields[i].name;
            gboolean hidden = tl_name_kind(name, NULL) != TL_NAME_FIELD;
            add_once(words, seen, hidden ? tl_intern_printf(FIELD_PREFIX "%s", name) : name);
        }
    }
    for (guint i = 0; kind == TL_NAME_COMM && i < trace->actors->len; i++)
        add_once(words, seen, tl_trace_actor(trace, i)->name);
    g_ptr_array_sort(words, compare_words);
    for (int i = 0; kind == TL_NAME_FIELD && i < TL_NAME_FIELD; i++)
        g_ptr_array_insert(words, i, (gpointer)built_in[i]);
    return words;
}

/* Insertions, deletions, replacements and swaps of neighbours each count 1. */
static guint edit_distance(const char *a, const char *b)
{
    guint8 cost[MAX_COMPARED + 1][MAX_COMPARED + 1] = {0};
    gsize rows = strnlen(a, MAX_COMPARED), columns = strnlen(b, MAX_COMPARED);
    for (gsize i = 0; i <= rows; i++)
        for (gsize k = 0; k <= columns; k++) {
            guint best = i + k;
            if (i && k)
                best = MIN(MIN(cost[i - 1][k], cost[i][k - 1]) + 1,
                           cost[i - 1][k - 1] + (a[i - 1] != b[k - 1]));
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                best = MIN(best, cost[i - 2][k - 2] + 1U);
            cost[i][k] = (guint8)best;
        }
    return cost[rows][columns];
}

char *tl_name_nearest(const TlTrace *trace, const char *name)
{
    g_autoptr(GPtrArray) words = known_words(trace, TL_NAME_FIELD);
    const char *nearest = words->pdata[0];
    for (guint i = 1; i < words->len; i++)
        if (edit_distance(name, words->pdata[i]) < edit_distance(name, nearest))
            nearest = words->pdata[i];
    return g_strdup(nearest);
}

static char *as_typed(const char *word)
{
    if (!strpbrk(word, TL_SYNTAX_DELIMITERS))
        return g_strdup(word);
    GString *quoted = g_string_new("\"");
    tl_append_printable(quoted, word, strlen(word), TRUE);
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

GPtrArray *tl_filter_complete(const TlTrace *trace, const char *text, gsize *word_start)
{
    gsize start = strlen(text);
    while (start > 0 && !strchr(TL_SYNTAX_DELIMITERS, text[start - 1]))
        start--;
    const char *typed = text + start;
    *word_start = start - (start > 0 && text[start - 1] == '"');
    g_autofree char *before = g_utf8_make_valid(text, (gssize)*word_start);
    g_auto(GStrv) parts =
        g_regex_split_simple("([^\\s(!&|]+?)\\s*(?:[=!<>]=|[<>~]|\\bcontains)\\s*$", before, 0, 0);
    gboolean is_value = parts && g_strv_length(parts) > 1;
    TlNameKind kind = is_value ? tl_name_kind(parts[1], NULL) : TL_NAME_FIELD;

    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    if (is_value ? kind == TL_NAME_FIELD : *word_start < start)
        return found;
    g_autoptr(GPtrArray) words = known_words(trace, kind);
    for (int prefixes = TRUE; prefixes >= FALSE; prefixes--)
        for (guint i = 0; i < words->len; i++) {
            const char *word = words->pdata[i];
            if ((g_ascii_strncasecmp(word, typed, strlen(typed)) == 0) == prefixes &&
                tl_contains_folded(word, strlen(word), typed))
                g_ptr_array_add(found, as_typed(word));
        }
    return found;
}
