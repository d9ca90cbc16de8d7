#include "request.h"

#include "base/error.h"
#include "report/command-line.h"
#include "report/list.h"

#include <glib/gi18n.h>

enum { MIN_WIDTH = 400, DEFAULT_WIDTH = 1600, MAX_WIDTH = 16384 };

gboolean tl_request_parse(TlRequest *request, int argc, char **argv, const char *summary,
                          GError **error)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"format", 0, 0, text, &request->format,
         N_("table, csv, tsv, json or html; for calls also folded or svg"), N_("FORMAT")},
        {"output", 'o', 0, text, &request->output, N_("Write here, whole or not at all"),
         N_("FILE")},
        {"sort", 0, 0, text, &request->sort,
         N_("Amounts fall and the rest rise, unless you add :asc or :desc"), N_("COLUMN")},
        {"limit", 0, 0, text, &request->limit, N_("At most this many rows"), N_("N")},
        {"view", 0, 0, text, &request->view, N_("The rows of a picture"), "threads|cpus"},
        {"width", 0, 0, text, &request->width, N_("The width of a picture"), N_("PIXELS")},
        {"query", 0, 0, text, &request->query, N_("For sql: the statement"), "SQL"},
        {"query-file", 0, 0, text, &request->query_file, N_("For sql: a file with the statement"),
         N_("FILE")},
        {"report", 0, 0, text, &request->compared, N_("What to compare"),
         "processes|threads|syscalls|functions|spans|locks|files"},
        {"only", 0, 0, text, &request->only, N_("Compare only the subjects whose name matches"),
         N_("REGEX")},
        {"fail-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->gates,
         N_("Exit with 3 if a subject grows so, as in “syscalls > 20%”; repeatable"), N_("LIMIT")},
        {.long_name = "version",
         .short_name = 0,
         .flags = 0,
         .arg = G_OPTION_ARG_NONE,
         .arg_data = &request->version,
         .description = N_("Print the version")},
        {.long_name = NULL},
    };
    g_autoptr(GOptionContext) context =
        tl_command_line_new(_("REPORT TRACE..."), &request->options);
    g_autoptr(GError) fault = NULL;
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    if (!g_option_context_parse(context, &argc, &argv, &fault))
        return tl_fail(error, TL_ERROR_USAGE, "%s", fault->message);

    /* GLib does not remove "--" if an argument after it begins with a dash. */
    int kept = 0;
    gboolean separated = FALSE;
    for (int i = 1; i < argc; i++) {
        if (!separated && g_str_equal(argv[i], "--"))
            separated = TRUE;
        else
            argv[++kept] = argv[i];
    }
    argv[kept + 1] = NULL;
    request->command = argv[1];
    request->traces = (const char *const *)argv + (kept ? 2 : 1);
    request->report = request->command ? tl_report_named(request->command) : NULL;
    return tl_command_line_check(request->options.arguments, request->report, NULL, error) &&
           tl_options_to_load(&request->options, &request->load, error);
}

void tl_request_clear(TlRequest *request)
{
    char *texts[] = {request->output,   request->format, request->sort,  request->limit,
                     request->view,     request->width,  request->query, request->query_file,
                     request->compared, request->only};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(request->gates);
    tl_options_clear(&request->options);
    g_clear_pointer(&request->load.read.offsets, g_array_unref);
}

gboolean tl_request_format(const TlRequest *request, TlExportFormat *format, GError **error)
{
    *format = TL_EXPORT_TABLE;
    if (request->format)
        return tl_export_format_named(request->format, format) ||
               tl_fail(error, TL_ERROR_USAGE,
                       _("--format: “%s” is not table, csv, tsv, json or html"), request->format);
    const char *ending = request->output ? strrchr(request->output, '.') : NULL;
    if (ending && g_strv_contains((const char *[]){".xlsx", ".xls", ".ods", NULL}, ending))
        return tl_fail(error, TL_ERROR_USAGE, _("%s: for a spreadsheet, write a .csv file"),
                       request->output);
    if (ending)
        tl_export_format_named(request->output, format);
    return TRUE;
}

gboolean tl_request_asks_for(const TlRequest *request, const char *format)
{
    const char *ending = request->output ? strrchr(request->output, '.') : NULL;
    return request->format ? g_str_equal(request->format, format)
                           : ending && g_ascii_strcasecmp(ending + 1, format) == 0;
}

static gboolean fail_column(const TlReport *report, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < report->n_columns; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", report->columns[i].name);
    return tl_fail(error, TL_ERROR_USAGE, _("--sort: %s has no column “%s”; it has %s"),
                   report->name, name, names->str);
}

gboolean tl_request_order(const TlRequest *request, const TlReport *report, TlOrder *order,
                          GError **error)
{
    *order = (TlOrder){.limit = G_MAXUINT64};
    if (request->limit &&
        !g_ascii_string_to_unsigned(request->limit, 10, 0, G_MAXINT64, &order->limit, NULL))
        return tl_fail(error, TL_ERROR_USAGE, _("--limit: “%s” is not a number of rows"),
                       request->limit);
    if (!request->sort)
        return TRUE;

    const char *direction = strchrnul(request->sort, ':');
    g_autofree char *name = g_strndup(request->sort, direction - request->sort);
    if (*direction && !g_str_equal(direction, ":asc") && !g_str_equal(direction, ":desc"))
        return tl_fail(error, TL_ERROR_USAGE, _("--sort: “%s” is neither :asc nor :desc"),
                       direction);
    for (guint i = 0; i < report->n_columns; i++) {
        const TlColumn *column = &report->columns[i];
        if (!g_str_equal(column->name, name))
            continue;
        order->column = column->name;
        order->descending =
            *direction ? g_str_equal(direction, ":desc") : tl_column_is_amount(column->type);
        return TRUE;
    }
    return fail_column(report, name, error);
}

gboolean tl_request_picture(const TlRequest *request, gboolean *cpus_view, int *width,
                            GError **error)
{
    gint64 pixels = DEFAULT_WIDTH;
    *cpus_view = g_strcmp0(request->view, "cpus") == 0;
    if (request->view && !*cpus_view && !g_str_equal(request->view, "threads"))
        return tl_fail(error, TL_ERROR_USAGE, _("--view: “%s” is neither threads nor cpus"),
                       request->view);
    if (request->width &&
        !g_ascii_string_to_signed(request->width, 10, MIN_WIDTH, MAX_WIDTH, &pixels, NULL))
        return tl_fail(error, TL_ERROR_USAGE, _("--width: “%s” is not between %d and %d"),
                       request->width, MIN_WIDTH, MAX_WIDTH);
    *width = (int)pixels;
    return TRUE;
}
