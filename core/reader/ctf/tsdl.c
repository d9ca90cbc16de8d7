#include "reader/ctf/tsdl.h"

#include "base/text.h"
#include "base/time.h"
#include "reader/ctf/tsdl-types.h"

#include <glib/gi18n.h>

/* "key = value;" or "key := type;". */
typedef struct {
    const char *key;
    TlTsdlToken value;
    const TlCtfType *type;
} Entry;

static GArray *parse_entries(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    GArray *entries = TL_ARRAY_NEW(Entry);
    guint outer = parser->named->len;
    tl_tsdl_expect(lexer, "{");
    while (tl_tsdl_more(lexer)) {
        if (tl_tsdl_accept_alias(parser))
            continue;
        Entry entry = {.key = tl_tsdl_value(parser).text, .value.text = ""};
        if (tl_tsdl_accept(lexer, ":=")) {
            entry.type = tl_tsdl_type(parser);
        } else {
            tl_tsdl_expect(lexer, "=");
            entry.value = tl_tsdl_value(parser);
        }
        g_array_append_val(entries, entry);
        tl_tsdl_expect(lexer, ";");
    }
    g_array_set_size(parser->named, outer);
    return entries;
}

static Entry entry_named(const GArray *entries, const char *key)
{
    TL_FOREACH (Entry, entry, entries)
        if (g_str_equal(entry->key, key))
            return *entry;
    return (Entry){0};
}

static void read_trace(TlTsdlParser *parser, const GArray *entries)
{
    const char *order = entry_named(entries, "byte_order").value.text;
    if (!order || tl_tsdl_byte_order(order) == TL_CTF_TRACE_ORDER)
        tl_tsdl_fail(&parser->lexer, _("the trace has no byte order"));
    else
        parser->layout->big_endian = tl_tsdl_byte_order(order) == TL_CTF_BIG_ENDIAN;
    parser->layout->uuid = entry_named(entries, "uuid").value.text;
    parser->layout->packet_header = entry_named(entries, "packet.header").type;
}

static void read_environment(TlTsdlParser *parser, const GArray *entries)
{
    TL_FOREACH (Entry, entry, entries) {
        const char *text = entry->value.kind == TL_TSDL_NUMBER
                               ? tl_intern_printf("%" G_GINT64_FORMAT, (gint64)entry->value.number)
                               : entry->value.text;
        g_hash_table_insert(parser->layout->environment, (gpointer)entry->key, (gpointer)text);
    }
}

static void read_clock(TlTsdlParser *parser, const GArray *entries)
{
    guint64 frequency = entry_named(entries, "freq").value.number;
    TL_APPEND(parser->layout->clocks, TlCtfClock, .name = entry_named(entries, "name").value.text,
              .uuid = entry_named(entries, "uuid").value.text,
              .frequency = frequency ? frequency : TL_SECOND,
              .offset_seconds = (gint64)entry_named(entries, "offset_s").value.number,
              .offset_cycles = (gint64)entry_named(entries, "offset").value.number,
              .frequency_is_implied = frequency == 0);
}

static void read_stream(TlTsdlParser *parser, const GArray *entries)
{
    TL_APPEND(parser->layout->streams, TlCtfStreamClass,
              .id = entry_named(entries, "id").value.number, .clock = NULL,
              .packet_context = entry_named(entries, "packet.context").type,
              .event_header = entry_named(entries, "event.header").type,
              .common_context = entry_named(entries, "event.context").type);
}

static void read_event(TlTsdlParser *parser, const GArray *entries)
{
    const GArray *streams = parser->layout->streams;
    const char *name = entry_named(entries, "name").value.text;
    Entry stream = entry_named(entries, "stream_id");
    if (!stream.key && streams->len)
        stream.value.number = TL_AT(streams, TlCtfStreamClass, 0)->id;
    TL_APPEND(parser->layout->events, TlCtfEventClass, .name = name ? name : "",
              .id = entry_named(entries, "id").value.number, .stream_id = stream.value.number,
              .context = entry_named(entries, "context").type,
              .payload = entry_named(entries, "fields").type);
}

static const struct {
    const char *keyword;
    void (*read)(TlTsdlParser *parser, const GArray *entries);
} blocks[] = {{"trace", read_trace},   {"env", read_environment}, {"clock", read_clock},
              {"stream", read_stream}, {"event", read_event},     {"callsite", NULL}};

TlCtfLayout *tl_ctf_parse_tsdl(const char *text, gsize length, GError **error)
{
    g_autoptr(TlCtfLayout) layout = tl_ctf_layout_new(1);
    g_autoptr(GArray) named = TL_ARRAY_NEW(TlCtfMember);
    TlTsdlParser parser = {.layout = layout, .named = named};
    TlTsdlLexer *lexer = &parser.lexer;
    gboolean has_trace = FALSE;
    for (tl_tsdl_start(lexer, text, length); lexer->token.kind != TL_TSDL_END;) {
        if (tl_tsdl_accept_alias(&parser))
            continue;
        guint block = 0;
        while (block < G_N_ELEMENTS(blocks) && !tl_tsdl_accept(lexer, blocks[block].keyword))
            block++;
        if (block == G_N_ELEMENTS(blocks)) {
            tl_tsdl_type(&parser);
        } else {
            g_autoptr(GArray) entries = parse_entries(&parser);
            has_trace |= blocks[block].read == read_trace;
            if (blocks[block].read)
                blocks[block].read(&parser, entries);
        }
        tl_tsdl_expect(lexer, ";");
    }
    if (!has_trace)
        tl_tsdl_fail(lexer, _("there is no “trace” block"));
    if (lexer->error) {
        g_propagate_error(error, lexer->error);
        return NULL;
    }
    if (layout->streams->len == 0)
        TL_APPEND(layout->streams, TlCtfStreamClass, .id = 0);
    return g_steal_pointer(&layout);
}
