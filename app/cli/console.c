#include "console.h"

#include "base/scratch.h"
#include "base/text.h"
#include "reader/live/address.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

void tl_complain(const char *message)
{
    /* A name from a trace may hold escape sequences, which a terminal would obey. */
    g_autoptr(GString) line = g_string_new("threadline-cli: ");
    tl_append_printable(line, message, strlen(message), FALSE);
    fprintf(stderr, "%s\n", line->str);
}

static void show_progress(const TlTrace *snapshot, gpointer shown)
{
    g_autofree char *text =
        snapshot->is_live ? g_strdup_printf(_("Following… %" PRIu64 " events; Ctrl+C reports them"),
                                            snapshot->n_events)
                          : g_strdup_printf(_("Reading… %d %%"), (int)(100 * snapshot->progress));
    fprintf(stderr, "\r%s\033[K", text);
    *(gboolean *)shown = TRUE;
}

static void erase_progress(gboolean *shown)
{
    if (*shown)
        fputs("\r\033[K", stderr);
    *shown = FALSE;
}

static void show_warning(const char *message, gpointer shown)
{
    erase_progress(shown);
    tl_complain(message);
}

TlTrace *tl_load_aloud(const char *const *paths, const TlLoadOptions *given, gboolean rebuild,
                       GError **error)
{
    gboolean shown = FALSE;
    TlLoadOptions options = *given;
    options.rebuild = rebuild;
    options.on_snapshot = isatty(STDERR_FILENO) ? show_progress : NULL;
    options.on_warning = show_warning;
    options.data = &shown;
    g_autoptr(GCancellable) stop =
        paths[0] && tl_is_live_address(paths[0]) ? g_cancellable_new() : NULL;
    options.stop = stop;
    tl_scratch_divert_signal(stop);
    TlTrace *trace = tl_load(paths, &options, NULL, error);
    tl_scratch_divert_signal(NULL);
    erase_progress(&shown);
    return trace;
}
