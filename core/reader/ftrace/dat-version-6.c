#include "reader/ftrace/dat-version-6.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ftrace/dat-options.h"
#include "reader/tracepoint/formats.h"

#include <glib/gi18n.h>

enum {
    LABEL_BYTES = 10,
    ENTRY_BYTES = 16,
    MAX_CLOCK_BYTES = 1024,
    FIRST_READ_BYTES = 8 << 20,
};

typedef struct {
    TlBytes formats, kallsyms, printk_formats, cmdlines, options;
    guint n_cpus;
    gboolean is_latency_text;
} Parts;

static void take_formats(TlDatFile *file, TlBytes *bytes, GHashTable *formats)
{
    file->long_size = tl_tracepoint_take_headers(bytes, file->long_size);
    tl_tracepoint_take_system(bytes, "ftrace", file->long_size, formats);
    tl_tracepoint_take_systems(bytes, file->long_size, formats);
}

/* Takes it only if it is there. */
static gboolean take_label(TlBytes *bytes, const char *label)
{
    TlBytes rest = *bytes, found = tl_bytes_take(&rest, LABEL_BYTES);
    if (found.failed || memcmp(found.at, label, LABEL_BYTES) != 0)
        return FALSE;
    *bytes = rest;
    return TRUE;
}

/* Returns its id. */
static guint take_option(TlBytes *bytes, TlBytes *option)
{
    guint id = (guint)tl_bytes_integer(bytes, 2);
    *option = tl_bytes_take(bytes, id == TL_DAT_DONE ? 0 : tl_bytes_integer(bytes, 4));
    return bytes->failed ? TL_DAT_DONE : id;
}

/* Leaves @bytes at the label of the top buffer. */
static gboolean find_parts(TlDatFile *file, TlBytes *bytes, Parts *parts)
{
    *parts = (Parts){.formats = *bytes};
    take_formats(file, bytes, NULL);
    parts->kallsyms = tl_bytes_take(bytes, tl_bytes_integer(bytes, 4));
    parts->printk_formats = tl_bytes_take(bytes, tl_bytes_integer(bytes, 4));
    parts->cmdlines = tl_bytes_take(bytes, tl_bytes_integer(bytes, 8));
    parts->n_cpus = (guint)tl_bytes_integer(bytes, 4);
    if (take_label(bytes, "options  ")) {
        parts->options = *bytes;
        for (TlBytes option; take_option(bytes, &option) != TL_DAT_DONE;)
            continue;
    }
    TlBytes rest = *bytes;
    parts->is_latency_text = take_label(&rest, "latency  ");
    return parts->is_latency_text || take_label(&rest, "flyrecord");
}

static gboolean read_cpu_table(TlDatFile *file, TlDatBuffer *buffer, guint n_cpus,
                               gboolean has_clock)
{
    g_autoptr(GByteArray) storage = g_byte_array_new();
    n_cpus = MIN(n_cpus, TL_MAX_CPU + 2);
    TlBytes table = tl_dat_file_read(file, buffer->offset,
                                     LABEL_BYTES + n_cpus * ENTRY_BYTES + MAX_CLOCK_BYTES, storage);
    if (take_label(&table, "latency  ")) {
        file->has_latency_text = TRUE;
        return TRUE;
    }
    if (!take_label(&table, "flyrecord") || table.left < (gsize)n_cpus * ENTRY_BYTES)
        return FALSE;
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        guint64 offset = tl_bytes_integer(&table, 8), size = tl_bytes_integer(&table, 8);
        if (size)
            TL_APPEND(buffer->extents, TlDatExtent, .offset = offset, .size = size, .cpu = cpu);
    }
    g_autofree char *clocks = tl_bytes_dup_text(tl_bytes_take(&table, tl_bytes_integer(&table, 8)));
    if (has_clock && strchr(clocks, '['))
        buffer->clock = tl_trace_clock_name(clocks);
    return TRUE;
}

gboolean tl_dat_read_version_6(TlDatFile *file, guint64 offset)
{
    g_autoptr(GByteArray) storage = g_byte_array_new();
    TlBytes bytes;
    Parts parts;
    for (guint64 size = FIRST_READ_BYTES;; size *= 2) {
        bytes = tl_dat_file_read(file, offset, size, storage);
        if (find_parts(file, &bytes, &parts))
            break;
        if (size >= MIN(file->size, 2 * (guint64)TL_MAX_METADATA_BYTES))
            return FALSE;
    }
    take_formats(file, &parts.formats, file->formats);
    file->addresses = tl_kernel_addresses_new(tl_bytes_dup_text(parts.kallsyms),
                                              tl_bytes_dup_text(parts.printk_formats));
    file->saved_cmdlines = tl_bytes_dup_text(parts.cmdlines);
    file->n_cpus = parts.n_cpus;
    tl_dat_file_add_buffer(file, "", offset + (bytes.at - storage->data));

    gboolean has_clock = FALSE;
    TlBytes option;
    for (guint id; parts.options.left && (id = take_option(&parts.options, &option));) {
        has_clock |= id == TL_DAT_TRACECLOCK;
        if (id == TL_DAT_BUFFER) {
            guint64 table_offset = tl_bytes_integer(&option, 8);
            g_autofree char *name = tl_bytes_dup_text(option);
            tl_dat_file_add_buffer(file, name, table_offset);
        } else {
            tl_dat_apply_option(file, id, option);
        }
    }
    for (guint i = 1; i < file->buffers->len; i++) {
        TlDatBuffer *instance = TL_AT(file->buffers, TlDatBuffer, i);
        if (!read_cpu_table(file, instance, file->n_cpus, has_clock))
            tl_dat_file_report_damage(file, tl_intern_printf(_("instance “%s”"), instance->name));
    }
    return read_cpu_table(file, TL_AT(file->buffers, TlDatBuffer, 0), parts.n_cpus, has_clock);
}
