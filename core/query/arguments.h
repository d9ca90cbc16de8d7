/* A parameter is a setting that only some reports have, such as --kind. An argument is the value
 * given for one. Arguments are kept as text, as the command line gives them. */
#pragma once

#include "query/filter.h"

/* ASCII's unit separator, between the texts of a list. */
#define TL_LIST_SEPARATOR "\x1f"

typedef enum {
    TL_PARAMETER_FLAG,
    TL_PARAMETER_TEXT,
    TL_PARAMETER_CHOICE,
    TL_PARAMETER_FILTER,
    TL_PARAMETER_LIST, /* of texts: the option can be repeated */
} TlParameterType;

typedef struct {
    const char *name; /* the option without its dashes; scripts depend on it */
    TlParameterType type;
    const char *const *choices; /* for a choice; ends with NULL */
    const char *default_value;  /* or NULL */
    const char *placeholder;    /* for text or a filter in --help, such as NAME; untranslated */
    const char *help;           /* untranslated */
} TlParameter;

/* A set of arguments, by the names of their parameters. NULL is the empty set. */
typedef struct TlArguments TlArguments;

TlArguments *tl_arguments_copy(const TlArguments *arguments);
void tl_arguments_free(TlArguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlArguments, tl_arguments_free)

/* These create or replace *@arguments. A NULL @text removes the argument. */
void tl_arguments_set(TlArguments **arguments, const TlParameter *parameter, const char *text);
void tl_arguments_set_flag(TlArguments **arguments, const TlParameter *parameter, gboolean on);
void tl_arguments_append(TlArguments **arguments, const TlParameter *list, const char *text);

/* Whether a flag is on, or another parameter has an argument. */
gboolean tl_arguments_has(const TlArguments *arguments, const TlParameter *parameter);
/* The argument or else the default, which may be NULL. Valid until the set changes. */
const char *tl_arguments_text(const TlArguments *arguments, const TlParameter *parameter);
/* The texts of a list, or NULL if it has none. */
char **tl_arguments_list(const TlArguments *arguments, const TlParameter *list);
/* The index of that text among the choices, or -1. */
int tl_arguments_choice(const TlArguments *arguments, const TlParameter *parameter);
/* Compiles that text. *@filter is NULL if there is none. */
gboolean tl_arguments_filter(const TlArguments *arguments, const TlParameter *parameter,
                             const TlTrace *trace, TlFilter **filter, GError **error);

/* As options for a shell: "--begin='event == a' --label='name'". */
char *tl_arguments_to_text(const TlArguments *arguments);
/* Appends the options for one parameter as a user would type them, each after a space. */
void tl_arguments_append_option(GString *command, const TlArguments *arguments,
                                const TlParameter *parameter);
/* Reads the form of tl_arguments_to_text(); NULL if @text is not in it. */
TlArguments *tl_arguments_from_text(const char *text);

/* Fails with TL_ERROR_USAGE if the argument does not suit @parameter. A filter is checked only if
 * @trace is given. */
gboolean tl_arguments_check(const TlArguments *arguments, const TlParameter *parameter,
                            const TlTrace *trace, GError **error);
