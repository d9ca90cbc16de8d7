#include "paint/query-picture.h"

#include "base/error.h"
#include "notes/storage.h"
#include "paint/layout.h"
#include "paint/standing.h"

#include <glib/gi18n.h>

/* Cairo's images end at 32,767 pixels a side. */
enum { MAX_ROWS = 750, MIN_WIDTH = 400, MAX_WIDTH = 16000 };
enum { SCREENFUL_OF_LANES = 16, SCREENFUL_OF_PINNED = 24 };

TlScene *tl_scene_of_query(const TlTrace *trace, const TlQuery *query, int width, GError **error)
{
    g_autoptr(TlScene) scene =
        tl_scene_new(trace, tl_range_clip(query->range, tl_trace_everything(trace)), width);
    if (trace->complete) {
        scene->notes = tl_notes_search_and_load(trace, NULL);
        TlOverlayRequest request = {.trace = trace, .query = query, .notes = scene->notes};
        if (!tl_standing_overlays_build(&request, &scene->overlays, error))
            return NULL;
    }
    if (query->filter)
        scene->hits = tl_search(trace, query->filter, NULL, NULL, NULL);
    return g_steal_pointer(&scene);
}

static gboolean has_threads(const TlScene *like)
{
    return like->trace->threads->len > TL_FIRST_TASK;
}

static void add_lanes(TlPicture *picture, const TlScene *like, const TlQuery *query, guint most)
{
    g_autofree guint8 *chosen = tl_query_lanes(query, like->trace);
    g_autoptr(TlRows) rows = tl_lay_out_lanes(like->trace, like->overlays, chosen);
    tl_picture_add_pane(picture, like, rows, most);
}

static TlRows *lay_out_plots_and_selected(const TlScene *like)
{
    g_autoptr(GArray) involved = TL_ARRAY_NEW(guint32);
    g_autoptr(GArray) pins = TL_ARRAY_NEW(TlPin);
    if (like->thread >= TL_FIRST_TASK)
        TL_APPEND(pins, TlPin, .thread = like->thread);
    return tl_lay_out_pinned(like->trace, like->overlays, involved, pins);
}

static void add_pinned(TlPicture *picture, const TlScene *like, TlRows *pinned, guint most)
{
    g_autoptr(TlRows) rows = pinned ? tl_rows_ref(pinned) : lay_out_plots_and_selected(like);
    if (tl_rows_count(rows) > 0)
        picture->pinned = tl_picture_add_pane(picture, like, rows, most);
}

static void add_threads(TlPicture *picture, const TlScene *like, const TlQuery *query,
                        TlRowOptions options, guint most)
{
    g_autofree guint8 *chosen = tl_query_threads(query, like->trace);
    options.range = like->range;
    options.active_only = !query->pids && !query->tids;
    options.chosen = chosen;
    g_autoptr(TlRows) rows = tl_lay_out_threads(like->trace, like->overlays, &options);
    tl_picture_add_pane(picture, like, rows, most);
}

void tl_picture_add_busiest(TlPicture *picture, const TlScene *like, const TlQuery *query,
                            TlRows *pinned, guint most_threads)
{
    picture->is_screenful = TRUE;
    add_lanes(picture, like, query, SCREENFUL_OF_LANES + (has_threads(like) ? 0 : most_threads));
    add_pinned(picture, like, pinned, SCREENFUL_OF_PINNED);
    if (has_threads(like))
        add_threads(picture, like, query,
                    (TlRowOptions){.flat = TRUE, .order = TL_ROW_ORDER_CPU_TIME}, most_threads);
}

gboolean tl_picture_export(const char *path, const TlTrace *trace, const TlQuery *query,
                           gboolean cpus_view, int width, GError **error)
{
    if (width < MIN_WIDTH || width > MAX_WIDTH)
        return tl_fail(error, TL_ERROR_USAGE, _("a picture’s width must be from %d to %d"),
                       MIN_WIDTH, MAX_WIDTH);
    g_autoptr(TlScene) like = tl_scene_of_query(trace, query, width, error);
    if (!like)
        return FALSE;
    g_auto(TlPicture) picture = {0};
    if (cpus_view || !has_threads(like))
        add_lanes(&picture, like, query, MAX_ROWS);
    add_pinned(&picture, like, NULL, MAX_ROWS);
    if (!cpus_view && has_threads(like))
        add_threads(&picture, like, query, (TlRowOptions){0}, MAX_ROWS);
    return tl_query_check(query, error) && tl_picture_save(&picture, path, error);
}
