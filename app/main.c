/* threadline [TRACE...] [OPTION...] */
#include "application.h"
#include "base/language.h"
#include "base/scratch.h"
#include "base/startup.h"
#include "compat.h"
#include "report/command-line.h"
#include "settings.h"

#include <glib/gi18n.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    char **paths;
    TlOptions options;
    gboolean version;
} Arguments;

static gboolean parse_arguments(Arguments *arguments, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {.long_name = "version",
         .short_name = 0,
         .flags = 0,
         .arg = G_OPTION_ARG_NONE,
         .arg_data = &arguments->version,
         .description = N_("Print the version")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->paths, NULL,
         N_("[TRACE…]")},
        {0},
    };
    g_autoptr(GOptionContext) context = tl_command_line_new(NULL, &arguments->options);
    g_option_context_set_summary(context, _("Shows Linux traces in a window."));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    TlLoadOptions load = {0};
    gboolean valid = g_option_context_parse(context, &argc, &argv, error) &&
                     tl_command_line_check(arguments->options.arguments, NULL, NULL, error) &&
                     tl_options_to_load(&arguments->options, &load, error);
    g_clear_pointer(&load.read.offsets, g_array_unref);
    return valid;
}

static void on_activate(TlApplication *application, Arguments *arguments)
{
    tl_application_open_window(application, (const char *const *)arguments->paths,
                               &arguments->options);
}

/* Beside the program, in a build folder or a tree that was moved; or where it was installed. */
static char *find_data_folder(void)
{
    static const char *const places[] = {"../../data", "../../share/threadline"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (guint i = 0; program && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], program);
        g_autofree char *schemas = g_build_filename(folder, "gschemas.compiled", NULL);
        if (g_file_test(schemas, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return g_strdup(TL_DATA_FOLDER);
}

static int run(Arguments *arguments)
{
    tl_choose_renderer();
    /* It would replace libadwaita's style, but not tell the timeline and tables that it is dark. */
    g_unsetenv("GTK_THEME");
    g_autofree char *data_folder = find_data_folder();
    g_autoptr(GError) error = NULL;
    if (!tl_settings_init(data_folder, &error)) {
        g_printerr("threadline: %s\n", error->message);
        return EXIT_FAILURE;
    }
    if (!gtk_init_check()) {
        g_printerr(_("threadline: cannot open a display; threadline-cli works without one\n"));
        return EXIT_FAILURE;
    }
    g_autoptr(TlApplication) application = tl_application_new();
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), arguments);
    int status = g_application_run(G_APPLICATION(application), 0, NULL);
    tl_jobs_finish();
    return status;
}

int main(int argc, char **argv)
{
    tl_share_one_heap();
    tl_start_up();
    tl_scratch_clean_up_on_signals();
    tl_language_set_up(TL_LOCALE_FOLDER);

    Arguments arguments = {0};
    g_autoptr(GError) error = NULL;
    int status = EXIT_SUCCESS;
    if (!parse_arguments(&arguments, argc, argv, &error)) {
        g_printerr("threadline: %s\n", error->message);
        status = EXIT_USAGE;
    } else if (arguments.version) {
        g_print("threadline " TL_VERSION_TEXT "\n");
    } else {
        status = run(&arguments);
    }
    g_strfreev(arguments.paths);
    tl_options_clear(&arguments.options);
    return status;
}
