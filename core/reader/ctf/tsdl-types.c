#include "reader/ctf/tsdl-types.h"

#include "base/limits.h"
#include "base/text.h"

#include <glib/gi18n.h>

static const TlCtfType nothing = {.kind = TL_CTF_INTEGER, .bits = 8, .align = 8};

static gboolean is_one_of(const char *text, const char *const *choices)
{
    return g_strv_contains(choices, text);
}
#define ONE_OF(text, ...) is_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

static const char *take_name(TlTsdlParser *parser)
{
    if (parser->lexer.token.kind != TL_TSDL_NAME)
        tl_tsdl_expect(&parser->lexer, _("a name"));
    return tl_tsdl_take(&parser->lexer).text;
}

/* A leading underscore only keeps a field's name apart from the keywords. */
static const char *field_name(const char *written)
{
    return written[0] == '_' ? tl_intern_string(written + 1) : written;
}

TlTsdlToken tl_tsdl_value(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    gboolean negative = !tl_tsdl_accept(lexer, "+") && tl_tsdl_accept(lexer, "-");
    if (lexer->token.kind == TL_TSDL_PUNCTUATION || lexer->token.kind == TL_TSDL_END)
        tl_tsdl_expect(lexer, _("a value"));
    TlTsdlToken value = tl_tsdl_take(lexer);
    if (negative)
        value.number = -value.number;
    for (guint names = 1; value.kind == TL_TSDL_NAME && tl_tsdl_accept(lexer, "."); names++) {
        value.text = tl_intern_printf("%s.%s", value.text, take_name(parser));
        if (names == TL_MAX_NESTING)
            tl_tsdl_fail(lexer, _("a path of more than %d names"), TL_MAX_NESTING);
    }
    return value;
}

TlCtfByteOrder tl_tsdl_byte_order(const char *name)
{
    if (ONE_OF(name, "be", "network"))
        return TL_CTF_BIG_ENDIAN;
    return g_str_equal(name, "le") ? TL_CTF_LITTLE_ENDIAN : TL_CTF_TRACE_ORDER;
}

static guint32 alignment(TlTsdlParser *parser, guint64 bits)
{
    if (bits && bits <= 1 << 16 && (bits & (bits - 1)) == 0)
        return (guint32)bits;
    tl_tsdl_fail(&parser->lexer, _("an alignment is not a power of two"));
    return 1;
}

static void set_attribute(TlTsdlParser *parser, TlCtfType *type, const char *key, TlTsdlToken value)
{
    if (ONE_OF(key, "size", "exp_dig", "mant_dig")) {
        type->bits += (guint32)MIN(value.number, 1024);
    } else if (g_str_equal(key, "align")) {
        type->align = alignment(parser, value.number);
    } else if (g_str_equal(key, "signed")) {
        type->is_signed = value.number || ONE_OF(value.text, "true", "TRUE");
    } else if (g_str_equal(key, "byte_order")) {
        type->order = tl_tsdl_byte_order(value.text);
    } else if (g_str_equal(key, "base")) {
        type->hex = value.number == 16 || ONE_OF(value.text, "hexadecimal", "hex", "x", "X", "p");
    } else if (g_str_equal(key, "encoding")) {
        type->is_character = g_ascii_strcasecmp(value.text, "none") != 0;
    } else if (g_str_equal(key, "map") && g_str_has_prefix(value.text, "clock.")) {
        const char *name = value.text + strlen("clock.");
        type->clock = tl_intern(name, (gssize)strcspn(name, "."));
    }
}

static const TlCtfType *parse_scalar(TlTsdlParser *parser, TlCtfKind kind)
{
    TlTsdlLexer *lexer = &parser->lexer;
    TlCtfType type = {.kind = kind};
    if (kind != TL_CTF_STRING || tl_tsdl_is(lexer, "{")) {
        for (tl_tsdl_expect(lexer, "{"); tl_tsdl_more(lexer); tl_tsdl_expect(lexer, ";")) {
            const char *key = take_name(parser);
            tl_tsdl_expect(lexer, "=");
            set_attribute(parser, &type, key, tl_tsdl_value(parser));
        }
    }
    if (!type.align)
        type.align = type.bits % 8 ? 1 : 8;
    return tl_ctf_layout_type(parser->layout, type);
}

static void declare(TlTsdlParser *parser, const char *name, const TlCtfType *type)
{
    if (parser->named->len == TL_MAX_FIELDS)
        tl_tsdl_fail(&parser->lexer, _("more than %d named types"), TL_MAX_FIELDS);
    TL_APPEND(parser->named, TlCtfMember, .name = name, .type = type);
}

static const TlCtfType *look_up(TlTsdlParser *parser, const char *name)
{
    for (guint i = parser->named->len; i-- > 0;)
        if (TL_AT(parser->named, TlCtfMember, i)->name == name)
            return TL_AT(parser->named, TlCtfMember, i)->type;
    tl_tsdl_fail(&parser->lexer, _("unknown type “%s”"), name);
    return &nothing;
}

/* C's own type names may be several words: "unsigned long". */
static const char *parse_type_name(TlTsdlParser *parser)
{
    const char *name = take_name(parser);
    for (int words = 1; words < 4 && ONE_OF(parser->lexer.token.text, "char", "short", "int",
                                            "long", "signed", "unsigned", "float", "double");
         words++)
        name = tl_intern_printf("%s %s", name, take_name(parser));
    return name;
}

/* "struct NAME" and the like, or NULL if the type has no name. */
static const char *parse_tag(TlTsdlParser *parser, const char *keyword)
{
    if (parser->lexer.token.kind != TL_TSDL_NAME)
        return NULL;
    return tl_intern_printf("%s %s", keyword, take_name(parser));
}

static void parse_location(TlTsdlParser *parser, const char *text, TlCtfType *type)
{
    static const char *const origins[] = {"trace.packet.header.", "stream.packet.context.",
                                          "stream.event.header.", "stream.event.context.",
                                          "event.context.",       "event.fields."};
    type->origin = TL_CTF_RELATIVE;
    for (guint i = 0; i < G_N_ELEMENTS(origins) && type->origin == TL_CTF_RELATIVE; i++)
        if (g_str_has_prefix(text, origins[i])) {
            type->origin = i;
            text += strlen(origins[i]);
        }
    type->path = tl_ctf_layout_array(parser->layout, sizeof(char *));
    g_auto(GStrv) names = g_strsplit(text, ".", -1);
    for (char **name = names; *name; name++)
        TL_APPEND(type->path, const char *, field_name(tl_intern_string(*name)));
}

/* The "[4][length]" after a declared name. */
static const TlCtfType *parse_dimensions(TlTsdlParser *parser, const TlCtfType *element,
                                         guint depth)
{
    if (!tl_tsdl_accept(&parser->lexer, "["))
        return element;
    if (depth > TL_MAX_NESTING)
        tl_tsdl_fail(&parser->lexer, _("types nest more than %d deep"), TL_MAX_NESTING);
    TlTsdlToken length = tl_tsdl_value(parser);
    tl_tsdl_expect(&parser->lexer, "]");
    element = parse_dimensions(parser, element, depth + 1);
    gboolean text = element->kind == TL_CTF_INTEGER && element->is_character &&
                    element->bits == 8 && element->align == 8 && !element->labels;
    TlCtfType array = {.kind = text ? TL_CTF_TEXT : TL_CTF_ARRAY,
                       .align = text ? 8 : 1,
                       .element = element,
                       .length = length.number};
    if (length.kind != TL_TSDL_NUMBER)
        parse_location(parser, length.text, &array);
    return tl_ctf_layout_type(parser->layout, array);
}

static GArray *parse_members(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    GArray *members = tl_ctf_layout_array(parser->layout, sizeof(TlCtfMember));
    guint outer = parser->named->len;
    while (tl_tsdl_more(lexer)) {
        if (tl_tsdl_accept_alias(parser))
            continue;
        const TlCtfType *type = tl_tsdl_type(parser);
        for (gboolean more = !tl_tsdl_is(lexer, ";"); more; more = tl_tsdl_accept(lexer, ",")) {
            const char *name = take_name(parser);
            TL_APPEND(members, TlCtfMember, .name = field_name(name),
                      .type = parse_dimensions(parser, type, 0), .label = name);
        }
        tl_tsdl_expect(lexer, ";");
    }
    g_array_set_size(parser->named, outer);
    return members;
}

static const TlCtfType *parse_compound(TlTsdlParser *parser, TlCtfKind kind, const char *keyword)
{
    TlTsdlLexer *lexer = &parser->lexer;
    const char *tag = parse_tag(parser, keyword), *selector = NULL;
    if (kind == TL_CTF_VARIANT && tl_tsdl_accept(lexer, "<")) {
        selector = tl_tsdl_value(parser).text;
        tl_tsdl_expect(lexer, ">");
    }
    gboolean defined = !tag || tl_tsdl_is(lexer, "{");
    TlCtfType type = {.kind = kind, .align = 1};
    if (defined) {
        tl_tsdl_expect(lexer, "{");
        type.members = parse_members(parser);
    } else {
        type = *look_up(parser, tag);
    }
    if (defined && tl_tsdl_accept(lexer, "align")) {
        tl_tsdl_expect(lexer, "(");
        type.align = alignment(parser, tl_tsdl_value(parser).number);
        tl_tsdl_expect(lexer, ")");
    }
    if (selector)
        parse_location(parser, selector, &type);
    const TlCtfType *made = tl_ctf_layout_type(parser->layout, type);
    if (defined && tag)
        declare(parser, tag, made);
    return made;
}

static const TlCtfType *parse_enumeration(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    const char *tag = parse_tag(parser, "enum");
    if (tag && !tl_tsdl_is(lexer, ":") && !tl_tsdl_is(lexer, "{"))
        return look_up(parser, tag);
    TlCtfType type = *(tl_tsdl_accept(lexer, ":") ? tl_tsdl_type(parser)
                                                  : look_up(parser, tl_intern_string("int")));
    type.labels = tl_ctf_layout_array(parser->layout, sizeof(TlLabel));
    guint64 next = 0;
    for (tl_tsdl_expect(lexer, "{"); tl_tsdl_more(lexer); tl_tsdl_accept(lexer, ",")) {
        const char *name = tl_tsdl_value(parser).text;
        guint64 low = tl_tsdl_accept(lexer, "=") ? tl_tsdl_value(parser).number : next;
        guint64 high = tl_tsdl_accept(lexer, "...") ? tl_tsdl_value(parser).number : low;
        TL_APPEND(type.labels, TlLabel, .name = name, .low = (gint64)low, .high = (gint64)high);
        next = high + 1;
    }
    const TlCtfType *made = tl_ctf_layout_type(parser->layout, type);
    if (tag)
        declare(parser, tag, made);
    return made;
}

const TlCtfType *tl_tsdl_type(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    const TlCtfType *type;
    if (++parser->depth > TL_MAX_NESTING)
        tl_tsdl_fail(lexer, _("types nest more than %d deep"), TL_MAX_NESTING);
    tl_tsdl_accept(lexer, "const");
    if (tl_tsdl_accept(lexer, "integer"))
        type = parse_scalar(parser, TL_CTF_INTEGER);
    else if (tl_tsdl_accept(lexer, "floating_point"))
        type = parse_scalar(parser, TL_CTF_REAL);
    else if (tl_tsdl_accept(lexer, "string"))
        type = parse_scalar(parser, TL_CTF_STRING);
    else if (tl_tsdl_accept(lexer, "struct"))
        type = parse_compound(parser, TL_CTF_STRUCT, "struct");
    else if (tl_tsdl_accept(lexer, "variant"))
        type = parse_compound(parser, TL_CTF_VARIANT, "variant");
    else if (tl_tsdl_accept(lexer, "enum"))
        type = parse_enumeration(parser);
    else
        type = look_up(parser, parse_type_name(parser));
    parser->depth--;
    return type;
}

gboolean tl_tsdl_accept_alias(TlTsdlParser *parser)
{
    TlTsdlLexer *lexer = &parser->lexer;
    if (tl_tsdl_accept(lexer, "typealias")) {
        const TlCtfType *type = parse_dimensions(parser, tl_tsdl_type(parser), 0);
        tl_tsdl_expect(lexer, ":=");
        declare(parser, parse_type_name(parser), type);
    } else if (tl_tsdl_accept(lexer, "typedef")) {
        const TlCtfType *type = tl_tsdl_type(parser);
        const char *name = take_name(parser);
        declare(parser, name, parse_dimensions(parser, type, 0));
    } else {
        return FALSE;
    }
    tl_tsdl_expect(lexer, ";");
    return TRUE;
}
