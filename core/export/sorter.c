/* A run is a sorted sequence of rows in compressed blocks. A row is its cells in turn: a number as
 * 8 bytes, and a text as a byte that tells whether it is known, the text and a NUL. */
#include "export/sorter.h"

#include "base/error.h"
#include "base/io.h"
#include "base/scratch.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <zstd.h>

enum { BLOCK_BYTES = 64 << 10, COMPRESSION_LEVEL = -1 };

typedef struct {
    guint64 begin, end; /* in the file */
} Run;

typedef struct {
    guint64 packed, plain;
} BlockHead;

struct TlSorter {
    const TlColumn *columns;
    guint n_columns, column, most_merged;
    gboolean descending;
    int fd;
    guint64 size;
    GArray *runs;    /* Run, in the order in which their rows came */
    GString *block;  /* rows that are not written yet */
    GString *packed; /* the block that is being written or read */
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    GSequence *readers; /* Reader, by next row; NULL until the first fetch */
    int cause;          /* the errno of the first failure, or 0 */
};

typedef struct {
    Run rest;
    GString *block;
    gsize at;
    TlCell cells[]; /* of the row that is next in order; texts point into @block */
} Reader;

TlSorter *tl_sorter_new(const TlTable *table, guint column, gboolean descending, guint most_merged)
{
    TlSorter *sorter = g_new(TlSorter, 1);
    *sorter = (TlSorter){.columns = table->columns,
                         .n_columns = table->n_columns,
                         .column = column,
                         .most_merged = most_merged,
                         .descending = descending,
                         .runs = TL_ARRAY_NEW(Run),
                         .block = g_string_new(NULL),
                         .packed = g_string_new(NULL),
                         .packer = ZSTD_createCCtx(),
                         .unpacker = ZSTD_createDCtx()};
    sorter->fd = tl_scratch_open();
    sorter->cause = sorter->fd < 0 ? errno : 0;
    return sorter;
}

void tl_sorter_free(TlSorter *sorter)
{
    if (sorter->fd >= 0)
        close(sorter->fd);
    g_clear_pointer(&sorter->readers, g_sequence_free);
    g_array_unref(sorter->runs);
    g_string_free(sorter->block, TRUE);
    g_string_free(sorter->packed, TRUE);
    ZSTD_freeCCtx(sorter->packer);
    ZSTD_freeDCtx(sorter->unpacker);
    g_free(sorter);
}

static gboolean check(const TlSorter *sorter, GError **error)
{
    return !sorter->cause || tl_fail(error, TL_ERROR_OUTPUT,
                                     _("%s: cannot sort here (set TMPDIR to another folder): %s"),
                                     tl_scratch_root(), g_strerror(sorter->cause));
}

static void write_block(TlSorter *sorter)
{
    BlockHead head = {.plain = sorter->block->len};
    if (head.plain && !sorter->cause) {
        gsize room = ZSTD_compressBound(head.plain);
        char *bytes = g_string_set_size(sorter->packed, sizeof head + room)->str;
        head.packed = ZSTD_compressCCtx(sorter->packer, bytes + sizeof head, room,
                                        sorter->block->str, head.plain, COMPRESSION_LEVEL);
        memcpy(bytes, &head, sizeof head);
        if (ZSTD_isError(head.packed))
            sorter->cause = ENOMEM;
        else if (!tl_write_at(sorter->fd, bytes, sizeof head + head.packed, sorter->size))
            sorter->cause = errno;
        sorter->size += sizeof head + head.packed;
    }
    g_string_truncate(sorter->block, 0);
}

static void write_row(TlSorter *sorter, const TlCell *cells)
{
    for (guint i = 0; i < sorter->n_columns; i++) {
        if (sorter->columns[i].type != TL_COLUMN_TEXT) {
            g_string_append_len(sorter->block, (const char *)&cells[i].number, sizeof(gint64));
            continue;
        }
        const char *text = cells[i].text ? cells[i].text : "";
        g_string_append_c(sorter->block, cells[i].text != NULL);
        g_string_append_len(sorter->block, text, (gssize)strlen(text) + 1);
    }
    if (sorter->block->len >= BLOCK_BYTES)
        write_block(sorter);
}

static Run end_run(TlSorter *sorter, guint64 begin)
{
    write_block(sorter);
    return (Run){.begin = begin, .end = sorter->size};
}

gboolean tl_sorter_take(TlSorter *sorter, TlTable *table, guint64 limit, GError **error)
{
    g_autoptr(GArray) rows = tl_table_sorted_rows(table, sorter->column, sorter->descending);
    guint64 begin = sorter->size;
    for (guint i = 0; i < MIN(rows->len, limit); i++)
        write_row(sorter, tl_table_cells(table, *TL_AT(rows, guint32, i)));
    Run run = end_run(sorter, begin);
    g_array_append_val(sorter->runs, run);
    tl_table_clear(table);
    return check(sorter, error);
}

static gboolean read_block(TlSorter *sorter, Reader *reader)
{
    BlockHead head;
    if (reader->rest.begin >= reader->rest.end || sorter->cause)
        return FALSE;
    if (tl_read_at(sorter->fd, &head, sizeof head, reader->rest.begin) != sizeof head ||
        tl_read_at(sorter->fd, g_string_set_size(sorter->packed, head.packed)->str, head.packed,
                   reader->rest.begin + sizeof head) != (gssize)head.packed ||
        ZSTD_decompressDCtx(sorter->unpacker, g_string_set_size(reader->block, head.plain)->str,
                            head.plain, sorter->packed->str, head.packed) != head.plain) {
        sorter->cause = EIO;
        return FALSE;
    }
    reader->rest.begin += sizeof head + head.packed;
    reader->at = 0;
    return TRUE;
}

static gboolean read_row(TlSorter *sorter, Reader *reader)
{
    if (reader->at == reader->block->len && !read_block(sorter, reader))
        return FALSE;
    for (guint i = 0; i < sorter->n_columns; i++) {
        const char *bytes = reader->block->str + reader->at;
        if (sorter->columns[i].type == TL_COLUMN_TEXT) {
            reader->cells[i].text = bytes[0] ? bytes + 1 : NULL;
            reader->at += strlen(bytes + 1) + 2;
        } else {
            memcpy(&reader->cells[i].number, bytes, sizeof(gint64));
            reader->at += sizeof(gint64);
        }
    }
    return TRUE;
}

static void free_reader(gpointer reader)
{
    g_string_free(((Reader *)reader)->block, TRUE);
    g_free(reader);
}

/* Of equal rows the one that came first wins, and its run lies earlier in the file. */
static int compare_readers(gconstpointer first, gconstpointer second, gpointer data)
{
    const TlSorter *sorter = data;
    const Reader *a = first, *b = second;
    int order = tl_cells_compare(sorter->columns[sorter->column].type, a->cells[sorter->column],
                                 b->cells[sorter->column], sorter->descending);
    return order ? order : TL_COMPARE(a->rest.end, b->rest.end);
}

static GSequence *open_runs(TlSorter *sorter, guint first, guint count)
{
    GSequence *readers = g_sequence_new(free_reader);
    for (guint i = first; i < first + count; i++) {
        Reader *reader = g_malloc0(sizeof *reader + sorter->n_columns * sizeof(TlCell));
        reader->rest = *TL_AT(sorter->runs, Run, i);
        reader->block = g_string_new(NULL);
        if (read_row(sorter, reader))
            g_sequence_insert_sorted(readers, reader, compare_readers, sorter);
        else
            free_reader(reader);
    }
    return readers;
}

/* The cells of the next row in order, or NULL if there is none. */
static const TlCell *peek_row(const TlSorter *sorter, GSequence *readers)
{
    if (g_sequence_is_empty(readers) || sorter->cause)
        return NULL;
    const Reader *reader = g_sequence_get(g_sequence_get_begin_iter(readers));
    return reader->cells;
}

static void pop_row(TlSorter *sorter, GSequence *readers)
{
    GSequenceIter *least = g_sequence_get_begin_iter(readers);
    if (read_row(sorter, g_sequence_get(least)))
        g_sequence_sort_changed(least, compare_readers, sorter);
    else
        g_sequence_remove(least);
}

/* Merges runs into a new one at the end of the file. */
static Run merge_runs(TlSorter *sorter, guint first, guint count, GCancellable *cancellable)
{
    guint64 begin = sorter->size;
    g_autoptr(GSequence) readers = open_runs(sorter, first, count);
    const TlCell *cells;
    while ((cells = peek_row(sorter, readers)) && !g_cancellable_is_cancelled(cancellable)) {
        write_row(sorter, cells);
        pop_row(sorter, readers);
    }
    return end_run(sorter, begin);
}

/* Merges the runs in groups, until so few are left that all can be read at once. */
static void reduce_runs(TlSorter *sorter, GCancellable *cancellable)
{
    GArray *runs = sorter->runs;
    while (runs->len > sorter->most_merged) {
        guint merged = 0;
        for (guint first = 0; first < runs->len; first += sorter->most_merged) {
            guint count = MIN(sorter->most_merged, runs->len - first);
            *TL_AT(runs, Run, merged++) = merge_runs(sorter, first, count, cancellable);
        }
        g_array_set_size(runs, merged);
    }
}

gboolean tl_sorter_fetch(TlSorter *sorter, TlTable *table, GCancellable *cancellable,
                         GError **error)
{
    if (!sorter->readers) {
        reduce_runs(sorter, cancellable);
        sorter->readers = open_runs(sorter, 0, sorter->runs->len);
    }
    const TlCell *cells;
    for (guint i = 0; i < TL_PAGE_ROWS && (cells = peek_row(sorter, sorter->readers)); i++) {
        tl_table_add_copy(table, cells);
        pop_row(sorter, sorter->readers);
    }
    return !g_cancellable_set_error_if_cancelled(cancellable, error) && check(sorter, error);
}

gboolean tl_sorter_is_at_end(const TlSorter *sorter)
{
    return sorter->readers && !peek_row(sorter, sorter->readers);
}
