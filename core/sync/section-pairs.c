#include "sync/section-pairs.h"

#include "query/scan.h"

#include <glib/gi18n.h>

enum { MAX_PAIRS = 12, MAX_MESSAGES = 200000, MAX_TEXTS = 10000, MAX_TEXT_BYTES = 100 };

/* The fields of LTTng's tracef and of ftrace's trace_marker, whose text may end in a newline. */
static const struct {
    const char *field, *test;
} message_kinds[] = {{.field = "msg", .test = "msg =="}, {.field = "buf", .test = "buf contains"}};

typedef struct {
    const TlTrace *trace;
    guint8 *kinds;      /* by class: an index into message_kinds, plus 1; or 0 */
    GHashTable *counts; /* from a filter to the number of its events */
    gboolean has_messages;
    guint n_messages;
} Census;

static void count(Census *census, const char *test, const char *text, gsize n_events)
{
    if (!g_utf8_validate(text, -1, NULL) || strchr(text, '\n'))
        return;
    GString *filter = g_string_new(text);
    g_string_replace(filter, "\\", "\\\\", 0);
    g_string_replace(filter, "\"", "\\\"", 0);
    char *key = g_strdup_printf("%s \"%s\"", test, filter->str);
    g_string_free(filter, TRUE);
    gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(census->counts, key));
    if (before || g_hash_table_size(census->counts) < MAX_TEXTS)
        g_hash_table_insert(census->counts, key, GSIZE_TO_POINTER(before + n_events));
    else
        g_free(key);
}

static gboolean count_message(guint64 position, const TlEvent *event, TlPayload payload,
                              gpointer data)
{
    Census *census = data;
    const TlClass *class = tl_trace_class(census->trace, event->class_id);
    guint kind = census->kinds[event->class_id] - 1;
    TlPayload value = tl_class_field(
        class, (guint)tl_class_find_field(class, message_kinds[kind].field), payload);
    if (value.size > 0 && value.size <= MAX_TEXT_BYTES) {
        g_autofree char *text = g_strndup((const char *)value.data, value.size);
        count(census, message_kinds[kind].test, kind ? g_strchomp(text) : text, 1);
    }
    return ++census->n_messages < MAX_MESSAGES;
}

static void survey_class(Census *census, guint id)
{
    const TlClass *class = tl_trace_class(census->trace, id);
    guint64 n_events = *TL_AT(census->trace->class_counts, guint64, id);
    if (class->role || !n_events || strstr(class->name, "statedump"))
        return;
    /* A program's events have its provider's name before theirs. */
    if (strchr(tl_class_short_name(class), ':'))
        count(census, "event ==", class->name, n_events);
    for (guint kind = 0; kind < G_N_ELEMENTS(message_kinds); kind++) {
        int field = tl_class_find_field(class, message_kinds[kind].field);
        if (field >= 0 && class->fields[field].kind == TL_FIELD_TEXT) {
            census->kinds[id] = kind + 1;
            census->has_messages = TRUE;
        }
    }
}

/* The filter among @counts that ends what @begin begins, or NULL. */
static char *find_end(GHashTable *counts, const char *begin)
{
    static const char *const words[][2] = {
        {"begin", "end"},  {"start", "end"},  {"start", "stop"},  {"start", "done"},
        {"enter", "exit"}, {"entry", "exit"}, {"enter", "leave"}, {"BEGIN", "END"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = g_strrstr(begin, words[i][0]);
        g_autofree char *end = word ? g_strdup_printf("%.*s%s%s", (int)(word - begin), begin,
                                                      words[i][1], word + strlen(words[i][0]))
                                    : NULL;
        if (end && g_hash_table_contains(counts, end))
            return g_steal_pointer(&end);
    }
    return NULL;
}

typedef struct {
    char *begin, *end;
    guint64 count; /* of the beginnings that were seen */
} Pair;

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    const Pair *first = a, *second = b;
    return TL_COMPARE(second->count, first->count) ?: strcmp(first->begin, second->begin);
}

static void clear_pair(gpointer data)
{
    g_free(((Pair *)data)->begin);
    g_free(((Pair *)data)->end);
}

static GArray *find_pairs(const TlTrace *trace, GCancellable *cancellable)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint8 *kinds = g_new0(guint8, trace->n_classes);
    Census census = {.trace = trace, .kinds = kinds, .counts = counts};
    for (guint id = 0; id < MIN(trace->n_classes, trace->class_counts->len); id++)
        survey_class(&census, id);
    if (census.has_messages)
        tl_scan(trace, TL_MAX_TIME, kinds, count_message, &census, cancellable);

    GArray *pairs = TL_ARRAY_NEW(Pair);
    g_array_set_clear_func(pairs, clear_pair);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (gpointer begin = NULL, seen = NULL; g_hash_table_iter_next(&each, &begin, &seen);) {
        char *end = find_end(counts, begin);
        if (end)
            TL_APPEND(pairs, Pair, .begin = g_strdup(begin), .end = end,
                      .count = GPOINTER_TO_SIZE(seen));
    }
    g_array_sort(pairs, compare_pairs);
    return g_array_set_size(pairs, MIN(pairs->len, MAX_PAIRS));
}

static gboolean build_pairs(const TlAnalysisBuild *build, GError **error)
{
    g_autoptr(GArray) pairs = find_pairs(build->trace, build->cancellable);
    g_autoptr(GPtrArray) begins = g_ptr_array_new();
    g_autoptr(GPtrArray) ends = g_ptr_array_new();
    TL_FOREACH (Pair, pair, pairs) {
        g_ptr_array_add(begins, pair->begin);
        g_ptr_array_add(ends, pair->end);
    }
    tl_results_add_texts(build->results, "begins", begins);
    tl_results_add_texts(build->results, "ends", ends);
    return TRUE;
}

static gboolean open_pairs(TlAnalysis *analysis, const TlTrace *trace)
{
    TlSectionPairs *pairs = (TlSectionPairs *)analysis;
    pairs->begins = tl_results_texts(analysis->results, "begins");
    pairs->ends = tl_results_texts(analysis->results, "ends");
    return pairs->begins->len == pairs->ends->len && !g_ptr_array_find(pairs->begins, NULL, NULL) &&
           !g_ptr_array_find(pairs->ends, NULL, NULL);
}

static const TlAnalysisClass pairs_class = {
    .name = "section-pairs",
    .title = N_("Looking for critical sections to suggest"),
    .size = sizeof(TlSectionPairs),
    .build = build_pairs,
    .open = open_pairs,
};

TlSectionPairs *tl_section_pairs_get(const TlTrace *trace, GCancellable *cancellable,
                                     GError **error)
{
    return tl_analysis_get(&pairs_class, trace, NULL, cancellable, error);
}
