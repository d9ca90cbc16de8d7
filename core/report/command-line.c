#include "report/command-line.h"

#include "report/list.h"

#include <glib/gi18n.h>

/* Every report's TlParameter called @name, or all if it is NULL. A shared one is listed once. */
static GPtrArray *find_parameters(const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (const TlReport *const *report = tl_reports; *report; report++)
        for (const TlParameter *const *each = (*report)->parameters; each && *each; each++)
            if ((!name || g_str_equal((*each)->name, name)) &&
                !g_ptr_array_find(found, *each, NULL))
                g_ptr_array_add(found, (gpointer)*each);
    return found;
}

static gboolean take_argument(const char *option, const char *text, gpointer data, GError **error)
{
    TlOptions *options = data;
    g_autoptr(GPtrArray) namesakes = find_parameters(option + strlen("--"));
    const TlParameter *parameter = namesakes->pdata[0];
    if (parameter->type == TL_PARAMETER_FLAG)
        tl_arguments_set_flag(&options->arguments, parameter, TRUE);
    else if (parameter->type == TL_PARAMETER_LIST)
        tl_arguments_append(&options->arguments, parameter, text);
    else
        tl_arguments_set(&options->arguments, parameter, text);
    return TRUE;
}

static void add_once(GPtrArray *texts, const char *text)
{
    if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (gpointer)text);
}

/* Interned, since an option group does not copy its entries' texts. */
static const char *join(GPtrArray *texts, const char *separator)
{
    g_ptr_array_add(texts, NULL);
    g_autofree char *joined = g_strjoinv(separator, (char **)texts->pdata);
    return *joined ? g_intern_string(joined) : NULL;
}

/* Reports may declare one name with different choices. The option then shows them all, as in
 * --kind=cpu|syscall|interrupt, which is also where shell completion finds them. */
static void add_option(GOptionGroup *group, const GPtrArray *namesakes)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) helps = g_ptr_array_new();
    for (guint i = 0; i < namesakes->len; i++) {
        const TlParameter *parameter = namesakes->pdata[i];
        add_once(helps, _(parameter->help));
        add_once(values, parameter->placeholder ? _(parameter->placeholder) : NULL);
        for (const char *const *choice = parameter->choices; choice && *choice; choice++)
            add_once(values, *choice);
    }
    const TlParameter *first = namesakes->pdata[0];
    const GOptionEntry entries[] = {
        {
            .long_name = first->name,
            .flags =
                first->type == TL_PARAMETER_FLAG ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
            .arg = G_OPTION_ARG_CALLBACK,
            .arg_data = G_GNUC_EXTENSION(gpointer) take_argument,
            .description = join(helps, "; "),
            .arg_description = join(values, "|"),
        },
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(group, entries);
}

GOptionContext *tl_command_line_new(const char *usage, TlOptions *options)
{
    GOptionContext *context = g_option_context_new(usage);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, options, NULL);
    g_option_context_set_main_group(context, group);
    tl_options_add_to(options, context);
    g_autoptr(GPtrArray) all = find_parameters(NULL);
    for (guint i = 0; i < all->len; i++) {
        const TlParameter *parameter = all->pdata[i];
        g_autoptr(GPtrArray) namesakes = find_parameters(parameter->name);
        if (namesakes->pdata[0] == parameter)
            add_option(group, namesakes);
    }
    return context;
}

/* The parameter that judges the argument called @name. */
static const TlParameter *choose_parameter(const char *name, const TlArguments *arguments,
                                           const TlReport *report, const TlTrace *trace)
{
    g_autoptr(GPtrArray) namesakes = find_parameters(name);
    for (guint i = 0; report && i < namesakes->len; i++)
        if (tl_report_takes(report, namesakes->pdata[i]))
            return namesakes->pdata[i];
    for (guint i = 1; i < namesakes->len; i++)
        if (tl_arguments_check(arguments, namesakes->pdata[i], trace, NULL))
            return namesakes->pdata[i];
    return namesakes->pdata[0];
}

gboolean tl_command_line_check(const TlArguments *arguments, const TlReport *report,
                               const TlTrace *trace, GError **error)
{
    g_autoptr(GPtrArray) all = find_parameters(NULL);
    for (guint i = 0; i < all->len; i++) {
        const TlParameter *parameter = all->pdata[i];
        if (parameter == choose_parameter(parameter->name, arguments, report, trace) &&
            !tl_arguments_check(arguments, parameter, trace, error))
            return FALSE;
    }
    return TRUE;
}
