#include "spans/names.h"

#include "base/text.h"

enum { MAX_NAME_BYTES = 1024 };

struct TlSpanNames {
    GHashTable *numbers; /* from "SOURCE\nNAME" */
    GPtrArray *texts, *sources;
    GArray *addresses; /* TlAddressName */
    GString *key;
};

TlSpanNames *tl_span_names_new(void)
{
    TlSpanNames *names = g_new(TlSpanNames, 1);
    *names = (TlSpanNames){.numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .texts = g_ptr_array_new_with_free_func(g_free),
                           .sources = g_ptr_array_new(),
                           .addresses = TL_ARRAY_NEW(TlAddressName),
                           .key = g_string_new(NULL)};
    return names;
}

void tl_span_names_free(TlSpanNames *names)
{
    g_hash_table_unref(names->numbers);
    g_ptr_array_unref(names->texts);
    g_ptr_array_unref(names->sources);
    g_array_unref(names->addresses);
    g_string_free(names->key, TRUE);
    g_free(names);
}

guint32 tl_span_names_add(TlSpanNames *names, const char *source, TlPayload text)
{
    const char *bytes = (const char *)text.data;
    gsize length = strnlen(bytes, MIN(text.size, MAX_NAME_BYTES));
    g_string_append_c(g_string_assign(names->key, source), '\n');
    tl_append_bytes(names->key, bytes, length);
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(names->numbers, names->key->str, NULL, &number))
        return GPOINTER_TO_UINT(number);
    if (tl_span_names_overflowed(names))
        return TL_MAX_SPAN_NAMES;
    guint32 added = names->texts->len;
    if (added == TL_MAX_SPAN_NAMES) {
        g_ptr_array_add(names->texts, g_strdup("[others]"));
    } else {
        g_ptr_array_add(names->texts,
                        length ? g_utf8_make_valid(bytes, (gssize)length) : g_strdup("[unnamed]"));
        g_hash_table_insert(names->numbers, g_strdup(names->key->str), GUINT_TO_POINTER(added));
    }
    g_ptr_array_add(names->sources, (gpointer)source);
    return added;
}

guint32 tl_span_names_add_address(TlSpanNames *names, const char *source, guint32 host,
                                  guint64 address)
{
    char text[sizeof "0x0123456789abcdef"];
    int length = g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", address);
    guint32 known = names->texts->len;
    guint32 name = tl_span_names_add(
        names, source, (TlPayload){.data = (const guint8 *)text, .size = (guint32)length});
    if (name == known && name != TL_MAX_SPAN_NAMES)
        TL_APPEND(names->addresses, TlAddressName, .address = address, .name = name, .host = host);
    return name;
}

gboolean tl_span_names_overflowed(const TlSpanNames *names)
{
    return names->texts->len > TL_MAX_SPAN_NAMES;
}

void tl_span_names_store(const TlSpanNames *names, TlResultsWriter *results)
{
    tl_results_add_texts(results, "names", names->texts);
    tl_results_add_texts(results, "sources", names->sources);
    tl_results_add_table(results, "addresses", names->addresses);
}
