#include "export/output.h"

#include "base/error.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct TlOutput {
    FILE *stream;
    char *shown;
    char *target; /* NULL when the stream writes in place */
    TlDraft *draft;
};

/* With links followed, also for a file that does not exist yet. */
static char *resolve(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    char *real = realpath(path, NULL);
    g_autofree char *real_folder = real ? NULL : realpath(folder, NULL);
    return real_folder ? g_build_filename(real_folder, name, NULL) : real;
}

/* Whether @target is a recording's file or lies in its folder. A recording in an archive has a path
 * such as a.tar/kernel, of which only a.tar exists. */
static gboolean belongs_to_trace(const char *target, const TlTrace *trace)
{
    TL_FOREACH (TlRecording, recording, trace->catalog->recordings) {
        g_autofree char *path = g_strdup(recording->path);
        g_autofree char *real = NULL;
        for (char *slash;
             !(real = realpath(path, NULL)) && errno == ENOTDIR && (slash = strrchr(path, '/'));)
            *slash = '\0';
        if (real && g_str_has_prefix(target, real) && strchr("/", target[strlen(real)]))
            return TRUE;
    }
    return FALSE;
}

static FILE *open_draft(TlOutput *output, const struct stat *old)
{
    g_autofree char *folder = g_path_get_dirname(output->target);
    int fd;
    if ((old && access(output->target, W_OK) != 0) || !(output->draft = tl_draft_new(folder, &fd)))
        return NULL;
    if (old)
        fchmod(fd, old->st_mode & 0777);
    return fdopen(fd, "w");
}

gboolean tl_output_check(const char *path, const TlTrace *trace, GError **error)
{
    g_autofree char *target = trace && path && !g_str_equal(path, "-") ? resolve(path) : NULL;
    return !target || !belongs_to_trace(target, trace) ||
           tl_fail(error, TL_ERROR_OUTPUT,
                   _("%s: this is part of the trace, which is never written to"), path);
}

TlOutput *tl_output_open(const char *path, const TlTrace *trace, GError **error)
{
    g_autoptr(TlOutput) output = g_new0(TlOutput, 1);
    gboolean standard = !path || g_str_equal(path, "-");
    output->shown = g_strdup(standard ? _("standard output") : path);
    struct stat status;
    gboolean exists = !standard && stat(path, &status) == 0;
    if (standard) {
        output->stream = stdout;
    } else if (exists && !S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "we");
    } else if ((output->target = resolve(path))) {
        if (!tl_output_check(path, trace, error))
            return NULL;
        output->stream = open_draft(output, exists ? &status : NULL);
    }
    if (output->stream)
        return g_steal_pointer(&output);
    tl_fail_errno(error, TL_ERROR_OUTPUT, output->shown);
    return NULL;
}

FILE *tl_output_stream(TlOutput *output)
{
    return output->stream;
}

gboolean tl_output_commit(TlOutput *output, GError **error)
{
    /* The errno of an earlier failed write is lost. Writing once more sets it again. */
    if (ferror(output->stream))
        fputc('\n', output->stream);
    errno = EIO;
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->draft &&
         (fsync(fileno(output->stream)) != 0 || !tl_draft_commit(output->draft, output->target))))
        return tl_fail_errno(error, TL_ERROR_OUTPUT, output->shown);
    return TRUE;
}

void tl_output_free(TlOutput *output)
{
    g_clear_pointer(&output->draft, tl_draft_free);
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    g_free(output->target);
    g_free(output->shown);
    g_free(output);
}
