#include "reader/ctf/tsdl-lexer.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <string.h>

void tl_tsdl_fail(TlTsdlLexer *lexer, const char *format, ...)
{
    if (lexer->error)
        return;
    guint line = 1;
    for (const char *c = lexer->start; c < lexer->at; c++)
        line += *c == '\n';
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tl_fail(&lexer->error, TL_ERROR_DECLINED, _("line %u: %s"), line, message);
    lexer->at = lexer->end;
    lexer->token = (TlTsdlToken){.kind = TL_TSDL_END, .text = "", .number = 0};
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end) {
        if (g_ascii_isspace(*at) || !*at) {
            at++;
        } else if (at[0] == '/' && (at[1] == '*' || at[1] == '/')) {
            const char *closing = at[1] == '*' ? "*/" : "\n";
            const char *found = memmem(at + 2, end - at - 2, closing, strlen(closing));
            at = found ? found + strlen(closing) : end;
        } else {
            break;
        }
    }
    return at;
}

static const char *string_text(const char *begin, const char *end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *c = begin; c < end; c++) {
        if (*c != '\\') {
            g_string_append_c(text, *c);
        } else if (*++c == 'x' || (*c >= '0' && *c <= '7')) {
            int base = *c == 'x' ? 16 : 8, value = 0;
            c -= base == 8;
            for (int digits = 0; digits < (base == 8 ? 3 : 2) && c + 1 < end &&
                                 (guint)g_ascii_xdigit_value(c[1]) < (guint)base;
                 digits++)
                value = value * base + g_ascii_xdigit_value(*++c);
            g_string_append_c(text, (char)value);
        } else {
            static const char letters[] = "abfnrtv", codes[] = "\a\b\f\n\r\t\v";
            const char *letter = *c ? strchr(letters, *c) : NULL;
            g_string_append_c(text, letter ? codes[letter - letters] : *c);
        }
    }
    return tl_intern(text->str, -1);
}

static const char *short_text(const char *begin, const char *end)
{
    char text[256];
    gsize length = end - begin;
    if (length >= sizeof text || (guchar)*begin > 127)
        return tl_intern(begin, (gssize)length);
    memcpy(text, begin, length);
    text[length] = 0;
    return tl_intern_string(text);
}

TlTsdlToken tl_tsdl_take(TlTsdlLexer *lexer)
{
    TlTsdlToken taken = lexer->token, next = {.kind = TL_TSDL_END, .text = "", .number = 0};
    const char *begin = skip_blanks(lexer->at, lexer->end), *at = begin;
    if (at == lexer->end) {
        /* The end stays the next token. */
    } else if (g_ascii_isalpha(*at) || *at == '_') {
        while (g_ascii_isalnum(*at) || *at == '_')
            at++;
        next = (TlTsdlToken){.kind = TL_TSDL_NAME, .text = short_text(begin, at), .number = 0};
    } else if (g_ascii_isdigit(*at)) {
        char *after;
        next = (TlTsdlToken){.kind = TL_TSDL_NUMBER,
                             .text = lexer->number_text,
                             .number = g_ascii_strtoull(at, &after, 0)};
        at = after + strspn(after, "uUlL");
    } else if (*at == '"' || *at == '\'') {
        for (at++; at < lexer->end && *at != *begin; at++)
            at += *at == '\\' && at + 1 < lexer->end;
        if (at >= lexer->end) {
            tl_tsdl_fail(lexer, _("a string does not end"));
            return taken;
        }
        next = (TlTsdlToken){
            .kind = TL_TSDL_STRING, .text = string_text(begin + 1, at++), .number = 0};
    } else {
        at += strncmp(at, ":=", 2) == 0 ? 2 : strncmp(at, "...", 3) == 0 ? 3 : 1;
        next =
            (TlTsdlToken){.kind = TL_TSDL_PUNCTUATION, .text = short_text(begin, at), .number = 0};
    }
    lexer->at = at;
    lexer->token = next;
    return taken;
}

void tl_tsdl_start(TlTsdlLexer *lexer, const char *text, gsize length)
{
    *lexer = (TlTsdlLexer){
        .start = text, .at = text, .end = text + length, .number_text = _("a number")};
    tl_tsdl_take(lexer);
}

gboolean tl_tsdl_is(const TlTsdlLexer *lexer, const char *text)
{
    return lexer->token.kind != TL_TSDL_STRING && g_str_equal(lexer->token.text, text);
}

gboolean tl_tsdl_accept(TlTsdlLexer *lexer, const char *text)
{
    gboolean is = tl_tsdl_is(lexer, text);
    if (is)
        tl_tsdl_take(lexer);
    return is;
}

void tl_tsdl_expect(TlTsdlLexer *lexer, const char *text)
{
    if (tl_tsdl_accept(lexer, text))
        return;
    if (lexer->token.kind == TL_TSDL_END)
        tl_tsdl_fail(lexer, _("the text is cut off where “%s” should be"), text);
    else
        tl_tsdl_fail(lexer, _("expected “%s”, not “%s”"), text, lexer->token.text);
}

gboolean tl_tsdl_more(TlTsdlLexer *lexer)
{
    if (lexer->token.kind == TL_TSDL_END)
        tl_tsdl_expect(lexer, "}");
    return !lexer->error && !tl_tsdl_accept(lexer, "}");
}
