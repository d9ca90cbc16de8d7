#include "query/syntax.h"

#include "base/error.h"
#include "base/limits.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
    const char *at;
    guint at_column, terms;
    guint *column;
    GError **error;
} Parser;

/* A longer one precedes its prefix. */
static const struct {
    const char *text;
    TlOperator op;
} operators[] = {{"==", TL_OP_EQUAL},    {"!=", TL_OP_UNEQUAL},       {"<=", TL_OP_AT_MOST},
                 {">=", TL_OP_AT_LEAST}, {"<", TL_OP_LESS},           {">", TL_OP_GREATER},
                 {"~", TL_OP_MATCHES},   {"contains", TL_OP_CONTAINS}};

gboolean tl_syntax_fail(guint at, guint *column, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (column)
        *column = at;
    return tl_fail(error, TL_ERROR_USAGE, _("column %u: %s"), at, message);
}

void tl_syntax_free(TlSyntax *syntax)
{
    while (syntax) {
        TlSyntax *next = syntax->next;
        tl_syntax_free(syntax->first);
        g_free(syntax->name);
        g_free(syntax->value);
        g_free(syntax);
        syntax = next;
    }
}

static void *fail_here(const Parser *parser, const char *message)
{
    tl_syntax_fail(parser->at_column, parser->column, parser->error, "%s", message);
    return NULL;
}

/* Also passes the spaces after them. */
static void advance(Parser *parser, gsize bytes)
{
    bytes += strspn(parser->at + bytes, " \t\r\n");
    parser->at_column += g_utf8_strlen(parser->at, (gssize)bytes);
    parser->at += bytes;
}

static gboolean looking_at(const Parser *parser, const char *token)
{
    gsize length = strlen(token);
    return g_ascii_strncasecmp(parser->at, token, length) == 0 &&
           (!g_ascii_isalpha(*token) || strchr(TL_SYNTAX_DELIMITERS, parser->at[length]));
}

static gboolean take(Parser *parser, const char *token)
{
    if (!looking_at(parser, token))
        return FALSE;
    advance(parser, strlen(token));
    return TRUE;
}

/* A backslash before anything but the quote or itself stays, for regular expressions. */
char *tl_syntax_quote(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    return g_strdup_printf("\"%s\"", escaped->str);
}

static char *take_quoted(Parser *parser)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char quote = *parser->at, *c = parser->at + 1;
    for (; *c != quote; c++) {
        if (!*c)
            return fail_here(parser, _("this quotation is not closed"));
        c += *c == '\\' && (c[1] == quote || c[1] == '\\');
        g_string_append_c(text, *c);
    }
    advance(parser, c + 1 - parser->at);
    return g_strdup(text->str);
}

static char *take_text(Parser *parser, const char *if_missing)
{
    if (*parser->at == '"' || *parser->at == '\'')
        return take_quoted(parser);
    gsize length = strcspn(parser->at, TL_SYNTAX_DELIMITERS);
    if (length == 0 || looking_at(parser, "and") || looking_at(parser, "or"))
        return fail_here(parser, if_missing);
    char *word = g_strndup(parser->at, length);
    advance(parser, length);
    return word;
}

static TlSyntax *new_node(TlSyntaxKind kind, TlSyntax *first)
{
    return g_memdup2(&(TlSyntax){.kind = kind, .first = first}, sizeof(TlSyntax));
}

static TlSyntax *parse_comparison(Parser *parser)
{
    if (++parser->terms > TL_MAX_FILTER_TERMS)
        return fail_here(parser, _("the filter has too many terms"));
    g_autoptr(TlSyntax) node = new_node(TL_SYNTAX_WORD, NULL);
    node->name_column = node->value_column = parser->at_column;
    node->value = take_text(parser, _("expected a name, a word or “(”"));
    if (!node->value)
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(operators) && !node->op; i++)
        if (take(parser, operators[i].text))
            node->op = operators[i].op;
    if (!node->op)
        return *parser->at == '=' ? fail_here(parser, _("write “==” to compare"))
                                  : g_steal_pointer(&node);
    node->kind = TL_SYNTAX_COMPARE;
    node->name = node->value;
    node->value_column = parser->at_column;
    node->value = take_text(parser, _("expected a value"));
    return node->value ? g_steal_pointer(&node) : NULL;
}

static TlSyntax *parse_list(Parser *parser, TlSyntaxKind kind, guint depth);

static TlSyntax *parse_operand(Parser *parser, guint depth)
{
    if (depth > TL_MAX_NESTING)
        return fail_here(parser, _("the filter is nested too deeply"));
    if (take(parser, "not") || take(parser, "!")) {
        TlSyntax *operand = parse_operand(parser, depth + 1);
        return operand ? new_node(TL_SYNTAX_NOT, operand) : NULL;
    }
    if (!take(parser, "("))
        return parse_comparison(parser);
    g_autoptr(TlSyntax) inner = parse_list(parser, TL_SYNTAX_OR, depth + 1);
    if (inner && !take(parser, ")"))
        return fail_here(parser, _("expected “and”, “or” or “)”"));
    return g_steal_pointer(&inner);
}

static TlSyntax *parse_list(Parser *parser, TlSyntaxKind kind, guint depth)
{
    gboolean is_or = kind == TL_SYNTAX_OR;
    g_autoptr(TlSyntax) list = new_node(kind, NULL);
    TlSyntax **link = &list->first;
    do {
        *link = is_or ? parse_list(parser, TL_SYNTAX_AND, depth) : parse_operand(parser, depth);
        if (!*link)
            return NULL;
        link = &(*link)->next;
    } while (take(parser, is_or ? "or" : "and") || take(parser, is_or ? "||" : "&&"));
    return list->first->next ? g_steal_pointer(&list) : g_steal_pointer(&list->first);
}

TlSyntax *tl_syntax_parse(const char *text, guint *column, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Parser parser = {.at = valid, .at_column = 1, .terms = 0, .column = column, .error = error};
    advance(&parser, 0);
    g_autoptr(TlSyntax) syntax = parse_list(&parser, TL_SYNTAX_OR, 0);
    if (syntax && *parser.at)
        return fail_here(&parser,
                         *parser.at == ')'
                             ? _("this “)” closes nothing")
                             : _("expected “and” or “or”; put text with spaces in quotes"));
    return g_steal_pointer(&syntax);
}
