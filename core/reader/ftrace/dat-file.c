#include "reader/ftrace/dat-file.h"

#include "base/array.h"
#include "base/finding.h"
#include "base/io.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <unistd.h>

static void clear_buffer(gpointer buffer)
{
    g_array_unref(((TlDatBuffer *)buffer)->extents);
}

static void clear_file(gpointer data)
{
    TlDatFile *file = data;
    if (file->fd >= 0)
        close(file->fd);
    tl_dat_clock_clear(&file->clock);
    g_string_free(file->cpu_stats, TRUE);
    g_hash_table_unref(file->tgids);
    g_array_unref(file->buffers);
    g_hash_table_unref(file->formats);
    g_clear_pointer(&file->addresses, tl_kernel_addresses_free);
    g_free(file->saved_cmdlines);
}

TlDatFile *tl_dat_file_new(const char *shown, GArray *findings)
{
    TlDatFile *file = g_atomic_rc_box_new(TlDatFile);
    *file = (TlDatFile){.fd = -1,
                        .shown = tl_intern(shown, -1),
                        .findings = findings,
                        .uname = "",
                        .clock_name = "",
                        .cpu_stats = g_string_new(NULL),
                        .tgids = g_hash_table_new(NULL, NULL),
                        .buffers = TL_ARRAY_NEW(TlDatBuffer),
                        .formats = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_set_clear_func(file->buffers, clear_buffer);
    return file;
}

TlDatFile *tl_dat_file_ref(TlDatFile *file)
{
    return g_atomic_rc_box_acquire(file);
}

void tl_dat_file_unref(TlDatFile *file)
{
    g_atomic_rc_box_release_full(file, clear_file);
}

TlBytes tl_dat_file_read(const TlDatFile *file, guint64 offset, guint64 size, GByteArray *storage)
{
    size = offset < file->size ? MIN(size, file->size - offset) : 0;
    g_byte_array_set_size(storage, (guint)MAX(size, 1));
    gssize got = size ? tl_read_at(file->fd, storage->data, size, offset) : 0;
    return (TlBytes){.at = storage->data, .left = MAX(got, 0), .big_endian = file->big_endian};
}

TlDatBuffer *tl_dat_file_add_buffer(TlDatFile *file, const char *name, guint64 offset)
{
    /* One more than is allowed, so that the excess shows. */
    if (file->buffers->len > TL_DAT_MAX_INSTANCES + 1)
        return NULL;
    TL_APPEND(file->buffers, TlDatBuffer, .name = tl_intern(name, -1), .clock = "",
              .offset = offset, .page_size = file->page_size, .extents = TL_ARRAY_NEW(TlDatExtent));
    return TL_AT(file->buffers, TlDatBuffer, file->buffers->len - 1);
}

void tl_dat_file_report_damage(TlDatFile *file, const char *what)
{
    tl_findings_add(file->findings, TL_FINDING_DAMAGE,
                    /* Translators: a file, and a part of it such as "the list of options". */
                    _("%s: skipped %s, which is cut short or damaged."), file->shown, what);
}
