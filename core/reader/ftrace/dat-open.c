#include "reader/ftrace/dat-open.h"

#include "base/array.h"
#include "base/error.h"
#include "base/finding.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ftrace/dat-version-6.h"
#include "reader/ftrace/dat-version-7.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#define MAGIC "\x17\x08\x44tracing"

enum { HEAD_BYTES = 256, MIN_PAGE_BYTES = 64, MAX_PAGE_BYTES = 1 << 20 };

static gboolean read_layout(TlDatFile *file, GError **error)
{
    g_autoptr(GByteArray) storage = g_byte_array_new();
    TlBytes head = tl_dat_file_read(file, 0, HEAD_BYTES, storage);
    tl_bytes_take(&head, strlen(MAGIC));
    file->version = (guint)g_ascii_strtoull(tl_bytes_take_text(&head), NULL, 10);
    file->big_endian = head.big_endian = tl_bytes_integer(&head, 1) != 0;
    file->long_size = tl_bytes_integer(&head, 1) == 4 ? 4 : 8;
    file->page_size = (guint32)tl_bytes_integer(&head, 4);
    if (!head.failed && file->version != 6 && file->version != 7)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: a trace.dat of version %u; only 6 and 7 are read. Try trace-cmd "
                         "convert --file-version 7"),
                       file->shown, file->version);
    guint64 options_offset = 0;
    if (file->version == 7) {
        static const char *const names[] = {
            [TL_DAT_PLAIN] = "none", [TL_DAT_ZSTD] = "zstd", [TL_DAT_ZLIB] = "zlib"};
        const char *compression = tl_bytes_take_text(&head);
        tl_bytes_take_text(&head); /* its version */
        options_offset = tl_bytes_integer(&head, 8);
        while (file->compression < G_N_ELEMENTS(names) &&
               !g_str_equal(names[file->compression], compression))
            file->compression++;
        if (!head.failed && file->compression == G_N_ELEMENTS(names))
            return tl_fail(error, TL_ERROR_INPUT,
                           _("%s: its compression, “%s”, is unknown. Try trace-cmd convert "
                             "--compression zstd"),
                           file->shown, tl_intern(compression, -1));
    }
    guint64 offset = head.at - storage->data;
    if (head.failed || !(file->version == 6 ? tl_dat_read_version_6(file, offset)
                                            : tl_dat_read_version_7(file, offset, options_offset)))
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: the file is cut short or damaged before its first event"),
                       file->shown);
    return TRUE;
}

static int compare_cpus(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlDatExtent *)a)->cpu, ((const TlDatExtent *)b)->cpu);
}

static gboolean check_buffers(TlDatFile *file, GError **error)
{
    guint64 n_instances = 0, n_extents = 0, present = 0;
    TL_FOREACH (TlDatBuffer, buffer, file->buffers) {
        n_instances += *buffer->name != '\0';
        n_extents += buffer->extents->len;
        if (!*buffer->clock)
            buffer->clock = file->clock_name;
        if (buffer->extents->len &&
            (buffer->page_size < MIN_PAGE_BYTES || buffer->page_size > MAX_PAGE_BYTES))
            return tl_fail(error, TL_ERROR_INPUT, _("%s: its page size, %u, is damaged"),
                           file->shown, buffer->page_size);
        g_array_sort(buffer->extents, compare_cpus);
        TL_FOREACH (TlDatExtent, extent, buffer->extents) {
            if (extent->cpu > TL_MAX_CPU)
                return tl_fail(error, TL_ERROR_INPUT, _("%s: a CPU number is past the limit of %d"),
                               file->shown, TL_MAX_CPU);
            present +=
                extent->offset < file->size ? MIN(extent->size, file->size - extent->offset) : 0;
        }
    }
    if (n_instances > TL_DAT_MAX_INSTANCES || file->buffers->len > TL_DAT_MAX_INSTANCES + 1)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: more than %d instances"), file->shown,
                       TL_DAT_MAX_INSTANCES);
    /* Else a small file could take any time to read. */
    if (present > 2 * file->size)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: its table of CPUs is damaged"), file->shown);
    if (!present && file->has_latency_text)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: it holds a latency tracer's text, not events. Read it with trace-cmd "
                         "report"),
                       file->shown);
    if (!present && n_extents)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: the file is cut short before its first event"),
                       file->shown);
    if (file->has_latency_text)
        tl_findings_add(file->findings, TL_FINDING_SKIPPED,
                        _("%s: skipped a latency tracer's text. Read it with trace-cmd report."),
                        file->shown);
    return TRUE;
}

TlDatFile *tl_dat_file_open(const TlFound *found, GArray *findings, GError **error)
{
    g_autoptr(TlDatFile) file = tl_dat_file_new(found->shown, findings);
    struct stat status;
    file->fd = open(found->path, O_RDONLY | O_CLOEXEC);
    if (file->fd < 0 || fstat(file->fd, &status) != 0) {
        tl_fail_errno(error, TL_ERROR_INPUT, found->shown);
        return NULL;
    }
    file->size = status.st_size;
    return read_layout(file, error) && check_buffers(file, error) ? g_steal_pointer(&file) : NULL;
}
