#include "symbols/source-text.h"

#include "symbols/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

/* A text view lays out all that it is given, and a long line at once. */
enum { LINES_AROUND = 1500, MAX_LINE_BYTES = 400, MAX_FILE_BYTES = 64 << 20 };

GPtrArray *tl_source_candidates(const TlTrace *trace, TlSymbolPaths paths, const char *file,
                                const char *const *folders)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    for (; folders && *folders; folders++)
        for (const char *rest = file; rest; rest = strchr(rest + 1, '/'))
            g_ptr_array_add(candidates, g_build_filename(*folders, rest, NULL));
    g_autoptr(TlSymbols) symbols = tl_symbols_new(trace, paths);
    const GPtrArray *roots = tl_symbols_roots(symbols);
    for (guint i = 0; i < roots->len; i++)
        g_ptr_array_add(candidates, g_build_filename(roots->pdata[i], file, NULL));
    if (g_path_is_absolute(file))
        g_ptr_array_add(candidates, g_strdup(file));
    else if (trace->catalog->recordings->len)
        g_ptr_array_extend_and_steal(
            candidates,
            tl_paths_beside(TL_AT(trace->catalog->recordings, TlRecording, 0), file, 1));
    return candidates;
}

/* Opens nothing but a regular file: a FIFO would wait for its writer. */
static FILE *open_regular(const char *path, gboolean *exists)
{
    struct stat status;
    *exists = stat(path, &status) == 0;
    if (!*exists) {
        GBytes *member = errno == ENOTDIR ? tl_file_content(path) : NULL;
        *exists = member != NULL;
        return member
                   ? fmemopen((void *)g_bytes_get_data(member, NULL), g_bytes_get_size(member), "r")
                   : NULL;
    }
    int fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    return fd < 0 ? NULL : fdopen(fd, "r");
}

/* A text view would also break a line at a carriage return, or at U+2029. */
static void append_line(GString *text, const GString *line)
{
    g_autofree char *valid = g_utf8_make_valid(line->str, MIN((gssize)line->len, MAX_LINE_BYTES));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '\t' || (!g_unichar_iscntrl(letter) && letter != 0x2028 && letter != 0x2029))
            g_string_append_unichar(text, letter);
    }
    g_string_append(text, line->len > MAX_LINE_BYTES ? "…\n" : "\n");
}

static TlSourceOutcome read_around(TlSourceText *source, FILE *file, int wanted)
{
    g_autoptr(GString) line = g_string_new(NULL);
    int byte = 0;
    source->first_line = MAX(wanted - LINES_AROUND, 1);
    for (gsize size = 0;
         byte != EOF && size < MAX_FILE_BYTES && source->last_line - LINES_AROUND < wanted;
         size++) {
        byte = getc_unlocked(file);
        if (byte == '\0')
            return TL_SOURCE_BINARY;
        if (byte == '\n' || (byte == EOF && line->len)) {
            if (++source->last_line >= source->first_line)
                append_line(source->text, line);
            g_string_truncate(line, 0);
        } else if (line->len <= MAX_LINE_BYTES) {
            g_string_append_c(line, (char)byte);
        }
    }
    if (ferror(file))
        return TL_SOURCE_UNREADABLE;
    if (source->last_line < wanted)
        return byte == EOF ? TL_SOURCE_TOO_SHORT : TL_SOURCE_TOO_LARGE;
    source->is_whole = source->first_line == 1 && byte == EOF;
    g_string_truncate(source->text, source->text->len - 1);
    return TL_SOURCE_FOUND;
}

TlSourceText tl_source_text_read(const GPtrArray *candidates, int line)
{
    TlSourceText source = {.outcome = TL_SOURCE_MISSING,
                           .tried = g_ptr_array_new_with_free_func(g_free),
                           .text = g_string_new(NULL)};
    gboolean exists = FALSE;
    for (guint i = 0; !exists && i < candidates->len; i++) {
        g_ptr_array_add(source.tried, g_strdup(candidates->pdata[i]));
        FILE *file = open_regular(candidates->pdata[i], &exists);
        if (file) {
            source.outcome = read_around(&source, file, MAX(line, 1));
            (void)fclose(file);
        } else if (exists) {
            source.outcome = TL_SOURCE_UNREADABLE;
        }
    }
    return source;
}

void tl_source_text_clear(TlSourceText *source)
{
    g_clear_pointer(&source->tried, g_ptr_array_unref);
    if (source->text)
        g_string_free(g_steal_pointer(&source->text), TRUE);
}
