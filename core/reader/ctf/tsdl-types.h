/* The type declarations of CTF 1.8's metadata language. After an error, which the lexer keeps,
 * these functions return harmless values, never NULL. */
#pragma once

#include "reader/ctf/layout.h"
#include "reader/ctf/tsdl-lexer.h"

typedef struct {
    TlTsdlLexer lexer;
    TlCtfLayout *layout;
    GArray *named; /* of TlCtfMember: the declared types in scope, innermost last */
    guint depth;
} TlTsdlParser;

/* A signed number, a string, or names with dots between them. */
TlTsdlToken tl_tsdl_value(TlTsdlParser *parser);
const TlCtfType *tl_tsdl_type(TlTsdlParser *parser);
/* Takes a typealias or a typedef, if one is next. */
gboolean tl_tsdl_accept_alias(TlTsdlParser *parser);
TlCtfByteOrder tl_tsdl_byte_order(const char *name);
