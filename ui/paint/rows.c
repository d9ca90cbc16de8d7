#include "paint/rows.h"

TlRows *tl_rows_new(TlOverlays *overlays, const TlFont *font)
{
    TlRows *rows = g_atomic_rc_box_new(TlRows);
    *rows = (TlRows){
        .rows = TL_ARRAY_NEW(TlTimelineRow),
        .overlays = tl_overlays_ref(overlays),
        .font = font,
        .tops = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), 1),
        .thread_places = g_array_new(FALSE, TRUE, sizeof(guint32)),
        .lane_places = g_array_new(FALSE, TRUE, sizeof(guint32)),
    };
    return rows;
}

static void clear_rows(gpointer data)
{
    TlRows *rows = data;
    g_array_unref(rows->rows);
    g_array_unref(rows->tops);
    g_array_unref(rows->thread_places);
    g_array_unref(rows->lane_places);
    tl_overlays_unref(rows->overlays);
}

TlRows *tl_rows_ref(TlRows *rows)
{
    return g_atomic_rc_box_acquire(rows);
}

void tl_rows_unref(TlRows *rows)
{
    g_atomic_rc_box_release_full(rows, clear_rows);
}

static void set_place(GArray *places, guint32 id, guint32 place)
{
    if (id >= places->len)
        g_array_set_size(places, id + 1);
    *TL_AT(places, guint32, id) = place;
}

void tl_rows_append(TlRows *rows, TlTimelineRow row)
{
    int bottom = tl_rows_total_height(rows) + tl_font_scale(rows->font, row.class->height);
    g_array_append_val(rows->tops, bottom);
    g_array_append_val(rows->rows, row);
    if (row.rank != TL_RANK_MAIN)
        return;
    if (row.lane >= 0)
        set_place(rows->lane_places, (guint32)row.lane, rows->rows->len);
    else
        set_place(rows->thread_places, row.thread, rows->rows->len);
}

void tl_rows_attach(TlRows *rows, const TlTimelineRow *owner, const TlRowClass *class, guint32 item)
{
    tl_rows_append(rows, (TlTimelineRow){.class = class,
                                         .thread = owner->thread,
                                         .lane = owner->lane,
                                         .item = item,
                                         .rank = TL_RANK_ATTACHED,
                                         .depth = owner->depth});
}

void tl_rows_add_standalone(TlRows *rows, const TlRowClass *class, guint32 item)
{
    tl_rows_append(rows, (TlTimelineRow){.class = class, .lane = -1, .item = item});
}

TlRows *tl_rows_for_font(TlRows *rows, const TlFont *font)
{
    if (rows->font == font)
        return tl_rows_ref(rows);
    TlRows *resized = tl_rows_new(rows->overlays, font);
    TL_FOREACH (TlTimelineRow, row, rows->rows)
        tl_rows_append(resized, *row);
    resized->n_matching = rows->n_matching;
    return resized;
}

guint tl_rows_index_at(const TlRows *rows, int y)
{
    return TL_COUNT_WHILE(i, tl_rows_count(rows), tl_rows_top(rows, i + 1) <= y);
}

guint tl_rows_group_end(const TlRows *rows, guint index)
{
    do
        index++;
    while (index < tl_rows_count(rows) && tl_rows_get(rows, index)->rank == TL_RANK_ATTACHED);
    return index;
}

int tl_rows_find_owner(const TlRows *rows, const TlTimelineRow *row)
{
    return row->lane >= 0 ? tl_rows_find_lane(rows, (guint32)row->lane)
                          : tl_rows_find_thread(rows, row->thread);
}

int tl_rows_find(const TlRows *rows, const TlTimelineRow *row)
{
    guint first = 0, end = tl_rows_count(rows);
    if (row->rank != TL_RANK_STANDALONE) {
        int owner = tl_rows_find_owner(rows, row);
        if (owner < 0)
            return -1;
        first = (guint)owner;
        end = tl_rows_group_end(rows, first);
    }
    for (guint i = first; i < end; i++)
        if (tl_row_is_same(tl_rows_get(rows, i), row))
            return (int)i;
    return -1;
}

int tl_rows_find_focus(const TlRows *rows, TlFocus focus)
{
    TlTimelineRow row = tl_focus_row(focus);
    gboolean has_owner = row.rank == TL_RANK_ATTACHED;
    int index = focus.row_class ? tl_rows_find(rows, &row) : -1;
    return index < 0 && has_owner ? tl_rows_find_owner(rows, &row) : index;
}
