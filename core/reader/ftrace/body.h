/* Recovers an event's name and fields from the text that ftrace printed for it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name, *text; /* not terminated; @text is NULL for a number */
    guint32 name_length, text_length;
    gint64 number;
    gboolean hex;
    gboolean repeats; /* the other fields say the same, so listings leave it out */
} TlTextField;

enum { TL_MAX_TEXT_FIELDS = 32, TL_CALL_ARGUMENTS = 6 };

/* What the lines that follow an event may add to its last field. */
typedef enum { TL_TAIL_NONE, TL_TAIL_TEXT, TL_TAIL_FRAMES } TlTextTail;

typedef struct {
    char name[128];
    TlTextField fields[TL_MAX_TEXT_FIELDS];
    guint n_fields;
    gboolean has_arguments; /* the last six fields are a system call's, as one array */
    gboolean malformed;     /* the event's form is known, and this is not it */
    TlTextTail tail;
} TlTextEvent;

typedef struct TlBodyParser TlBodyParser;

TlBodyParser *tl_body_parser_new(void);
void tl_body_parser_free(TlBodyParser *parser);
/* A switch's state in letters is given in the bits of today's kernels. */
void tl_body_parse(const TlBodyParser *parser, const char *body, TlTextEvent *event);
/* Makes all that follows the name one field, "text". */
void tl_body_keep_whole(const char *body, TlTextEvent *event);
