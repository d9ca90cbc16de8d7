/* The grammar of the filter language. It knows no trace. */
#pragma once

#include <glib.h>

typedef enum {
    TL_SYNTAX_AND,
    TL_SYNTAX_OR,
    TL_SYNTAX_NOT,
    TL_SYNTAX_WORD, /* only @value */
    TL_SYNTAX_COMPARE,
} TlSyntaxKind;

/* The orderings are sets of "less", "equal" and "greater". */
typedef enum {
    TL_OP_LESS = 1,
    TL_OP_EQUAL = 2,
    TL_OP_AT_MOST = 3,
    TL_OP_GREATER = 4,
    TL_OP_UNEQUAL = 5,
    TL_OP_AT_LEAST = 6,
    TL_OP_MATCHES = 8,
    TL_OP_CONTAINS = 16,
} TlOperator;

typedef struct TlSyntax TlSyntax;
struct TlSyntax {
    TlSyntaxKind kind;
    TlSyntax *first, *next; /* its first operand, and the operand after it in its parent */
    TlOperator op;
    char *name, *value;
    guint name_column, value_column;
};

/* NULL after tl_syntax_fail(). */
TlSyntax *tl_syntax_parse(const char *text, guint *column, GError **error);
void tl_syntax_free(TlSyntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSyntax, tl_syntax_free)

/* Reports a mistake at column @at, and returns FALSE. @column may be NULL. */
gboolean tl_syntax_fail(guint at, guint *column, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The characters that end a word. */
#define TL_SYNTAX_DELIMITERS " \t\r\n()\"'=!<>~&|"
/* @text as a value of the language, whatever it holds. */
char *tl_syntax_quote(const char *text);
