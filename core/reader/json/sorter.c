#include "reader/json/sorter.h"

#include "base/array.h"
#include "base/error.h"
#include "base/io.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

enum { RUN_BYTES = 16 << 20, READ_BYTES = 32 << 10 };

/* Precedes each record of a run. */
typedef struct {
    TlRecordOrder order;
    guint64 size;
} Header;

typedef struct {
    Header header;
    gsize offset;
} Unsorted;

typedef struct {
    guint64 offset, end; /* of what is still in the file */
    GString *buffer;
    gsize at;
    Header header; /* of the record at @at */
} Run;

struct TlRecordSorter {
    GArray *unsorted;
    GString *bytes; /* of the unsorted records */
    guint64 count;
    int fd;    /* -1 while all fits in memory */
    int cause; /* the errno of the first failure, or 0 */
    guint64 file_size;
    GPtrArray *runs;
    GSequence *merged; /* the runs that have records left, by their next; NULL while adding */
};

static void free_run(gpointer run)
{
    g_string_free(((Run *)run)->buffer, TRUE);
    g_free(run);
}

TlRecordSorter *tl_record_sorter_new(void)
{
    TlRecordSorter *sorter = g_new(TlRecordSorter, 1);
    *sorter = (TlRecordSorter){.unsorted = TL_ARRAY_NEW(Unsorted),
                               .bytes = g_string_new(NULL),
                               .fd = -1,
                               .runs = g_ptr_array_new_with_free_func(free_run)};
    return sorter;
}

static void free_unsorted(TlRecordSorter *sorter)
{
    g_array_unref(sorter->unsorted);
    g_string_free(sorter->bytes, TRUE);
}

void tl_record_sorter_free(TlRecordSorter *sorter)
{
    if (sorter->fd >= 0)
        close(sorter->fd);
    if (sorter->merged)
        g_sequence_free(sorter->merged);
    else
        free_unsorted(sorter);
    g_ptr_array_unref(sorter->runs);
    g_free(sorter);
}

static int compare_orders(const TlRecordOrder *a, const TlRecordOrder *b)
{
    if (a->time != b->time)
        return TL_COMPARE(a->time, b->time);
    if (a->stage != b->stage)
        return TL_COMPARE(a->stage, b->stage);
    return a->rank != b->rank ? TL_COMPARE(a->rank, b->rank) : TL_COMPARE(a->sequence, b->sequence);
}

static int compare_unsorted(gconstpointer a, gconstpointer b)
{
    return compare_orders(&((const Unsorted *)a)->header.order,
                          &((const Unsorted *)b)->header.order);
}

static int compare_runs(gconstpointer a, gconstpointer b, gpointer data)
{
    return compare_orders(&((const Run *)a)->header.order, &((const Run *)b)->header.order);
}

/* Moves the unsorted records to the buffer of a new run. */
static Run *add_run(TlRecordSorter *sorter)
{
    Run *run = g_new0(Run, 1);
    run->buffer = g_string_new(NULL);
    g_array_sort(sorter->unsorted, compare_unsorted);
    TL_FOREACH (Unsorted, record, sorter->unsorted) {
        tl_append_bytes(run->buffer, (const char *)&record->header, sizeof record->header);
        tl_append_bytes(run->buffer, sorter->bytes->str + record->offset, record->header.size);
    }
    g_array_set_size(sorter->unsorted, 0);
    g_string_truncate(sorter->bytes, 0);
    g_ptr_array_add(sorter->runs, run);
    return run;
}

static void move_to_file(TlRecordSorter *sorter, Run *run)
{
    if (sorter->fd < 0)
        sorter->fd = tl_scratch_open();
    if (sorter->fd < 0 ||
        !tl_write_at(sorter->fd, run->buffer->str, run->buffer->len, sorter->file_size))
        sorter->cause = errno;
    run->offset = sorter->file_size;
    run->end = sorter->file_size += run->buffer->len;
    g_string_free(run->buffer, TRUE);
    run->buffer = g_string_new(NULL);
}

void tl_record_sorter_add(TlRecordSorter *sorter, TlRecordOrder order, TlPayload head,
                          TlPayload rest)
{
    if (sorter->cause)
        return;
    sorter->count++;
    TL_APPEND(sorter->unsorted, Unsorted, .header = {.order = order, .size = head.size + rest.size},
              .offset = sorter->bytes->len);
    tl_append_bytes(sorter->bytes, (const char *)head.data, head.size);
    tl_append_bytes(sorter->bytes, (const char *)rest.data, rest.size);
    if (sorter->bytes->len + sorter->unsorted->len * sizeof(Unsorted) >= RUN_BYTES)
        move_to_file(sorter, add_run(sorter));
}

guint64 tl_record_sorter_count(const TlRecordSorter *sorter)
{
    return sorter->count;
}

/* Whether the run has @size more bytes, which are then in its buffer. */
static gboolean buffer_bytes(TlRecordSorter *sorter, Run *run, gsize size)
{
    gsize held = run->buffer->len - run->at;
    if (held >= size)
        return TRUE;
    gsize more = MIN(MAX(size - held, READ_BYTES), run->end - run->offset);
    if (held + more < size)
        return FALSE;
    g_string_set_size(g_string_erase(run->buffer, 0, (gssize)run->at), held + more);
    run->at = 0;
    if (tl_read_at(sorter->fd, run->buffer->str + held, more, run->offset) != (gssize)more)
        sorter->cause = EIO;
    run->offset += more;
    return !sorter->cause;
}

static gboolean read_header(TlRecordSorter *sorter, Run *run)
{
    if (!buffer_bytes(sorter, run, sizeof run->header))
        return FALSE;
    memcpy(&run->header, run->buffer->str + run->at, sizeof run->header);
    run->at += sizeof run->header;
    return TRUE;
}

static void begin_merge(TlRecordSorter *sorter)
{
    add_run(sorter);
    free_unsorted(sorter);
    sorter->merged = g_sequence_new(NULL);
    for (guint i = 0; i < sorter->runs->len && !sorter->cause; i++)
        if (read_header(sorter, sorter->runs->pdata[i]))
            g_sequence_insert_sorted(sorter->merged, sorter->runs->pdata[i], compare_runs, NULL);
}

static void drop_first_record(TlRecordSorter *sorter)
{
    GSequenceIter *first = g_sequence_get_begin_iter(sorter->merged);
    Run *run = g_sequence_get(first);
    run->at += run->header.size;
    if (read_header(sorter, run))
        g_sequence_sort_changed(first, compare_runs, NULL);
    else
        g_sequence_remove(first);
}

gboolean tl_record_sorter_next(TlRecordSorter *sorter, TlPayload *record)
{
    if (!sorter->merged)
        begin_merge(sorter);
    else if (!sorter->cause && !g_sequence_is_empty(sorter->merged))
        drop_first_record(sorter);
    if (sorter->cause || g_sequence_is_empty(sorter->merged))
        return FALSE;
    Run *run = g_sequence_get(g_sequence_get_begin_iter(sorter->merged));
    if (!buffer_bytes(sorter, run, run->header.size))
        return FALSE;
    *record = (TlPayload){.data = (const guint8 *)run->buffer->str + run->at,
                          .size = (guint32)run->header.size};
    return TRUE;
}

gboolean tl_record_sorter_check(const TlRecordSorter *sorter, GError **error)
{
    return !sorter->cause || tl_fail(error, TL_ERROR_STORE,
                                     _("%s: cannot sort here (set TMPDIR to another folder): %s"),
                                     tl_scratch_root(), g_strerror(sorter->cause));
}
