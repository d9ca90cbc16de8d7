#include "spans/pairs.h"

#include "base/text.h"
#include "query/scan.h"
#include "query/syntax.h"
#include "spans/atrace.h"

enum { MAX_MESSAGES = 200000, MAX_TEXTS = 10000, MAX_TEXT_BYTES = 100 };

static const struct {
    const char *begin, *end;
} words[] = {
    {"begin", "end"},    {"start", "end"},  {"start", "stop"}, {"start", "done"},
    {"start", "finish"}, {"enter", "exit"}, {"entry", "exit"}, {"enter", "leave"},
    {"BEGIN", "END"},    {"START", "END"},  {"START", "STOP"}, {"Begin", "End"},
    {"Start", "End"},    {"Start", "Stop"},
};

/* The fields of LTTng's tracef and of ftrace's trace_marker. */
static const char *const message_fields[] = {"msg", "buf"};

const char *tl_pair_find_end(const char *begin, gboolean (*exists)(gpointer data, const char *name),
                             gpointer data)
{
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = g_strrstr(begin, words[i].begin);
        g_autofree char *end = word ? g_strdup_printf("%.*s%s%s", (int)(word - begin), begin,
                                                      words[i].end, word + strlen(words[i].begin))
                                    : NULL;
        if (end && exists(data, end))
            return tl_intern(end, -1);
    }
    return NULL;
}

const char *tl_pair_name(const char *begin)
{
    static const char marks[] = " _.:-";
    const char *word = NULL, *after = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *found = g_strrstr(begin, words[i].begin);
        if (found && (!word || found > word)) {
            word = found;
            after = found + strlen(words[i].begin);
        }
    }
    if (!word)
        return tl_intern(begin, -1);
    if (word == begin || strchr(marks, word[-1]))
        after += strspn(after, marks);
    while (!*after && word > begin && strchr(marks, word[-1]))
        word--;
    g_autofree char *name = g_strdup_printf("%.*s%s", (int)(word - begin), begin, after);
    return tl_intern(*name ? name : begin, -1);
}

static gboolean was_counted(gpointer counts, const char *name)
{
    return g_hash_table_contains(counts, name);
}

static GHashTable *counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void count(GHashTable *counts, const char *text, gsize n_events)
{
    gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text));
    if (before || g_hash_table_size(counts) < MAX_TEXTS)
        g_hash_table_insert(counts, g_strdup(text), GSIZE_TO_POINTER(before + n_events));
}

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    const TlPair *first = a, *second = b;
    return TL_COMPARE(second->count, first->count) ?: strcmp(first->begin, second->begin);
}

static void add_pairs(GArray *pairs, GHashTable *counts, const char *field)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (gpointer begin = NULL, seen = NULL; g_hash_table_iter_next(&each, &begin, &seen);) {
        const char *end = tl_pair_find_end(begin, was_counted, counts);
        if (end)
            TL_APPEND(pairs, TlPair, .name = tl_pair_name(begin), .begin = tl_intern(begin, -1),
                      .end = end, .field = field, .count = GPOINTER_TO_SIZE(seen));
    }
    g_array_sort(pairs, compare_pairs);
}

/* CTF that is not the kernel's, such as barectf's, need not name a provider. */
static gboolean is_only_in_programs_ctf(const TlTrace *trace, const TlClass *class)
{
    gboolean found = FALSE;
    TL_FOREACH (TlChannel, channel, trace->catalog->channels) {
        const TlRecording *recording = tl_catalog_recording(trace->catalog, channel->recording);
        if (g_strcmp0(channel->name, class->channel) != 0)
            continue;
        if (!g_str_has_prefix(recording->format, "CTF") || g_str_equal(recording->domain, "kernel"))
            return FALSE;
        found = TRUE;
    }
    return found;
}

/* How many events a class has, unless the model or their format gives them a meaning; else 0. */
static guint64 count_unmodelled(const TlTrace *trace, guint id)
{
    const TlClass *class = tl_trace_class(trace, id);
    if (class->role || id >= trace->class_counts->len || strstr(class->name, "statedump") ||
        g_str_has_prefix(class->name, "trace_event:"))
        return 0;
    return *TL_AT(trace->class_counts, guint64, id);
}

GArray *tl_pairs_of_events(const TlTrace *trace)
{
    g_autoptr(GHashTable) counts = counts_new();
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        guint64 n_events = count_unmodelled(trace, id);
        /* A program's events have its provider's name before theirs. */
        if (n_events &&
            (strchr(tl_class_short_name(class), ':') || is_only_in_programs_ctf(trace, class)))
            count(counts, class->name, n_events);
    }
    GArray *pairs = TL_ARRAY_NEW(TlPair);
    add_pairs(pairs, counts, NULL);
    return pairs;
}

int tl_message_field(const TlClass *class)
{
    for (guint i = 0; i < G_N_ELEMENTS(message_fields) && !class->role; i++) {
        int field = tl_class_find_field(class, message_fields[i]);
        if (field >= 0 && class->fields[field].kind == TL_FIELD_TEXT)
            return field;
    }
    return -1;
}

gboolean tl_message_text(TlPayload message, GString *text)
{
    TlAtraceMark mark;
    if (message.size > MAX_TEXT_BYTES || tl_atrace_parse(message, &mark))
        return FALSE;
    gsize length = strnlen((const char *)message.data, message.size);
    length -= length > 0 && message.data[length - 1] == '\n';
    tl_append_bytes(g_string_truncate(text, 0), (const char *)message.data, length);
    return length > 0 && g_utf8_validate(text->str, -1, NULL) && !strchr(text->str, '\n');
}

typedef struct {
    const TlTrace *trace;
    const int *fields;                                /* by class */
    GHashTable *counts[G_N_ELEMENTS(message_fields)]; /* from a message to its number of events */
    GString *text;
    guint n_messages;
} Census;

static gboolean count_message(guint64 position, const TlEvent *event, TlPayload payload,
                              gpointer data)
{
    Census *census = data;
    const TlClass *class = tl_trace_class(census->trace, event->class_id);
    guint field = (guint)census->fields[event->class_id];
    if (tl_message_text(tl_class_field(class, field, payload), census->text))
        for (guint i = 0; i < G_N_ELEMENTS(message_fields); i++)
            if (g_str_equal(class->fields[field].name, message_fields[i]))
                count(census->counts[i], census->text->str, 1);
    return ++census->n_messages < MAX_MESSAGES;
}

GArray *tl_pairs_find(const TlTrace *trace, GCancellable *cancellable)
{
    g_autofree int *fields = g_new(int, trace->n_classes);
    g_autofree guint8 *wanted = g_new(guint8, trace->n_classes);
    gboolean has_messages = FALSE;
    for (guint id = 0; id < trace->n_classes; id++) {
        fields[id] = tl_message_field(tl_trace_class(trace, id));
        wanted[id] = fields[id] >= 0 && count_unmodelled(trace, id) > 0;
        has_messages |= wanted[id];
    }
    g_autoptr(GString) text = g_string_new(NULL);
    Census census = {.trace = trace, .fields = fields, .text = text};
    for (guint i = 0; i < G_N_ELEMENTS(message_fields); i++)
        census.counts[i] = counts_new();
    if (has_messages)
        tl_scan(trace, TL_MAX_TIME, wanted, count_message, &census, cancellable);
    GArray *pairs = tl_pairs_of_events(trace);
    for (guint i = 0; i < G_N_ELEMENTS(message_fields); i++) {
        add_pairs(pairs, census.counts[i], message_fields[i]);
        g_hash_table_unref(census.counts[i]);
    }
    return pairs;
}

char *tl_pair_filter(const char *field, const char *text)
{
    g_autofree char *quoted = tl_syntax_quote(text);
    /* What is written to trace_marker may end in a newline. */
    return g_strdup_printf("%s %s %s", field ? field : "event",
                           g_strcmp0(field, "buf") == 0 ? "contains" : "==", quoted);
}
