/* Tokens of CTF 1.8's metadata language. After the first error, every token is the end. */
#pragma once

#include <glib.h>

typedef enum {
    TL_TSDL_END,
    TL_TSDL_NAME,
    TL_TSDL_NUMBER,
    TL_TSDL_STRING,
    TL_TSDL_PUNCTUATION
} TlTsdlTokenKind;

typedef struct {
    TlTsdlTokenKind kind;
    const char *text; /* interned */
    guint64 number;
} TlTsdlToken;

typedef struct {
    const char *start, *at, *end;
    TlTsdlToken token;       /* the next one */
    const char *number_text; /* the text of every number, translated once */
    GError *error;
} TlTsdlLexer;

void tl_tsdl_start(TlTsdlLexer *lexer, const char *text, gsize length);
TlTsdlToken tl_tsdl_take(TlTsdlLexer *lexer);
void tl_tsdl_fail(TlTsdlLexer *lexer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For names and punctuation. */
gboolean tl_tsdl_is(const TlTsdlLexer *lexer, const char *text);
gboolean tl_tsdl_accept(TlTsdlLexer *lexer, const char *text);
void tl_tsdl_expect(TlTsdlLexer *lexer, const char *text);
/* For loops over a body: FALSE at its "}", which is taken, or on an error. */
gboolean tl_tsdl_more(TlTsdlLexer *lexer);
