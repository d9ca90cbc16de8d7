/* A set is an array of "name=value", which GLib's functions for environments maintain. */
#include "query/arguments.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>

TlArguments *tl_arguments_copy(const TlArguments *arguments)
{
    return (TlArguments *)g_strdupv((char **)arguments);
}

void tl_arguments_free(TlArguments *arguments)
{
    g_strfreev((char **)arguments);
}

void tl_arguments_set(TlArguments **arguments, const TlParameter *parameter, const char *text)
{
    char **pairs = (char **)*arguments;
    g_autofree char *copy = g_strdup(text); /* @text may be the argument that is replaced */
    *arguments = (TlArguments *)(text ? g_environ_setenv(pairs, parameter->name, copy, TRUE)
                                      : g_environ_unsetenv(pairs, parameter->name));
}

void tl_arguments_set_flag(TlArguments **arguments, const TlParameter *parameter, gboolean on)
{
    tl_arguments_set(arguments, parameter, on ? "" : NULL);
}

void tl_arguments_append(TlArguments **arguments, const TlParameter *list, const char *text)
{
    const char *earlier = tl_arguments_text(*arguments, list);
    g_autofree char *all = earlier ? g_strconcat(earlier, TL_LIST_SEPARATOR, text, NULL) : NULL;
    tl_arguments_set(arguments, list, all ? all : text);
}

char **tl_arguments_list(const TlArguments *arguments, const TlParameter *list)
{
    const char *all = tl_arguments_text(arguments, list);
    return all ? g_strsplit(all, TL_LIST_SEPARATOR, 0) : NULL;
}

char *tl_arguments_to_text(const TlArguments *arguments)
{
    GString *text = g_string_new(NULL);
    for (char *const *pair = (char *const *)arguments; pair && *pair; pair++) {
        int name_length = (int)strcspn(*pair, "=");
        g_autofree char *value = g_shell_quote(*pair + name_length + 1);
        g_string_append_printf(text, "%s--%.*s=%s", text->len ? " " : "", name_length, *pair,
                               value);
    }
    return g_string_free(text, FALSE);
}

void tl_arguments_append_option(GString *command, const TlArguments *arguments,
                                const TlParameter *parameter)
{
    if (!tl_arguments_has(arguments, parameter))
        return;
    if (parameter->type == TL_PARAMETER_FLAG) {
        g_string_append_printf(command, " --%s", parameter->name);
        return;
    }
    g_auto(GStrv) values = tl_arguments_list(arguments, parameter);
    for (char **value = values; *value; value++)
        tl_append_shell_option(command, parameter->name, *value);
}

TlArguments *tl_arguments_from_text(const char *text)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        return NULL;
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "--") || !strchr(*word, '='))
            return NULL;
        memmove(*word, *word + 2, strlen(*word + 2) + 1);
    }
    return (TlArguments *)g_steal_pointer(&words);
}

gboolean tl_arguments_has(const TlArguments *arguments, const TlParameter *parameter)
{
    return g_environ_getenv((char **)arguments, parameter->name) != NULL;
}

const char *tl_arguments_text(const TlArguments *arguments, const TlParameter *parameter)
{
    const char *text = g_environ_getenv((char **)arguments, parameter->name);
    return text ? text : parameter->default_value;
}

int tl_arguments_choice(const TlArguments *arguments, const TlParameter *parameter)
{
    const char *text = tl_arguments_text(arguments, parameter);
    for (int i = 0; text && parameter->choices[i]; i++)
        if (g_str_equal(text, parameter->choices[i]))
            return i;
    return -1;
}

gboolean tl_arguments_filter(const TlArguments *arguments, const TlParameter *parameter,
                             const TlTrace *trace, TlFilter **filter, GError **error)
{
    const char *text = tl_arguments_text(arguments, parameter);
    *filter = text ? tl_filter_new(trace, text, NULL, error) : NULL;
    if (!text || *filter)
        return TRUE;
    g_prefix_error(error, "--%s: ", parameter->name);
    return FALSE;
}

static gboolean fail_choice(const TlParameter *parameter, const char *text, GError **error)
{
    guint last = g_strv_length((char **)parameter->choices) - 1;
    if (last == 0)
        return tl_fail(error, TL_ERROR_USAGE, _("--%s: “%s” is not %s"), parameter->name, text,
                       parameter->choices[0]);
    g_autoptr(GString) others = g_string_new(parameter->choices[0]);
    for (guint i = 1; i < last; i++)
        g_string_append_printf(others, ", %s", parameter->choices[i]);
    return tl_fail(error, TL_ERROR_USAGE, _("--%s: “%s” is not %s or %s"), parameter->name, text,
                   others->str, parameter->choices[last]);
}

gboolean tl_arguments_check(const TlArguments *arguments, const TlParameter *parameter,
                            const TlTrace *trace, GError **error)
{
    if (!tl_arguments_has(arguments, parameter))
        return TRUE;
    if (parameter->type == TL_PARAMETER_CHOICE && tl_arguments_choice(arguments, parameter) < 0)
        return fail_choice(parameter, tl_arguments_text(arguments, parameter), error);
    g_autoptr(TlFilter) filter = NULL;
    return parameter->type != TL_PARAMETER_FILTER || !trace ||
           tl_arguments_filter(arguments, parameter, trace, &filter, error);
}
