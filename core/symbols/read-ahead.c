#include "symbols/read-ahead.h"

#include "reader/perf/header.h"
#include "reader/recognize.h"
#include "symbols/files.h"
#include "symbols/kernel.h"

#include <fcntl.h>
#include <unistd.h>

struct TlReadAhead {
    char *trace_path;
    TlSymbolPaths paths;
    GThread *thread;
    gboolean is_stopped;
};

static void read_kallsyms(const TlReadAhead *ahead)
{
    g_autoptr(GPtrArray) places =
        tl_paths_beside(&(TlRecording){.path = ahead->trace_path}, "kallsyms", TL_KALLSYMS_REACH);
    if (ahead->paths.kallsyms)
        g_ptr_array_insert(places, 0, g_strdup(ahead->paths.kallsyms));
    GBytes *content = NULL;
    for (guint i = 0; !content && i < places->len; i++)
        content = tl_file_content(places->pdata[i]);
    if (content)
        tl_kernel_symbols(content);
}

static void read_debug_file(const char *build_id)
{
    g_autofree char *path = tl_build_id_path(TL_DEBUG_FOLDER, build_id, ".debug");
    TlBinary *debug = tl_binary_of(tl_file_content(path));
    if (!debug)
        return;
    tl_binary_symbol(debug, 0); /* first, so that names need not wait for the inflating */
    tl_binary_open_dwarf(debug);
}

/* Unless told otherwise, perf lists the build ids of only those binaries that have samples. */
static void read_debug_files(TlReadAhead *ahead)
{
    gboolean is_perf = g_file_test(ahead->trace_path, G_FILE_TEST_IS_REGULAR) &&
                       tl_recognize_file(ahead->trace_path, FALSE) == TL_FORMAT_PERF;
    int fd = is_perf ? open(ahead->trace_path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    TlPerfHeader header;
    tl_perf_header_read(&header, fd, lseek(fd, 0, SEEK_END), NULL);
    close(fd);
    for (guint i = 0; i < header.user_build_ids->len && !g_atomic_int_get(&ahead->is_stopped); i++)
        read_debug_file(header.user_build_ids->pdata[i]);
    tl_perf_header_clear(&header);
}

static gpointer read_ahead(gpointer data)
{
    TlReadAhead *ahead = data;
    read_kallsyms(ahead);
    if (!ahead->paths.sysroot)
        read_debug_files(ahead);
    return NULL;
}

TlReadAhead *tl_read_ahead_new(const char *trace_path, TlSymbolPaths paths)
{
    TlReadAhead *ahead = g_new(TlReadAhead, 1);
    *ahead = (TlReadAhead){.trace_path = g_canonicalize_filename(trace_path, NULL), .paths = paths};
    ahead->thread = g_thread_new("read ahead", read_ahead, ahead);
    return ahead;
}

void tl_read_ahead_free(TlReadAhead *ahead)
{
    g_atomic_int_set(&ahead->is_stopped, TRUE);
    g_thread_join(ahead->thread);
    g_free(ahead->trace_path);
    g_free(ahead);
}
