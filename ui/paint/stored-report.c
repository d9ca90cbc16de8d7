#include "paint/stored-report.h"

#include "notes/placement.h"
#include "notes/storage.h"
#include "paint/html-report.h"
#include "paint/query-picture.h"

enum { PICTURE_WIDTH = 1280, PICTURE_THREADS = 30 };

static gboolean chooses_nothing(const TlQuery *query, const TlTrace *trace)
{
    return query->range.begin <= trace->start && query->range.end > trace->end && !query->pids &&
           !query->tids && !query->cpus && !query->host && !query->filter;
}

static void show_view(TlScene *scene, const TlLastView *view)
{
    const TlTrace *trace = scene->trace;
    TlRange everything = tl_trace_everything(trace);
    TlRange visible = tl_range_clip(tl_range_moved(view->visible, trace->start), everything);
    if (tl_range_length(visible) > 0)
        scene->range = visible;
    scene->selection = tl_range_clip(tl_range_moved(view->selection, trace->start), everything);
    if (view->cursor >= 0 && view->cursor < tl_range_length(everything))
        scene->cursor = trace->start + view->cursor;
    if (view->thread < trace->threads->len)
        scene->thread = view->thread;
    /* The window also stores a search that has a mistake. */
    g_autoptr(TlFilter) filter =
        view->filter && *view->filter ? tl_filter_new(trace, view->filter, NULL, NULL) : NULL;
    if (filter)
        scene->hits = tl_search(trace, filter, NULL, NULL, NULL);
}

gboolean tl_html_report_export(const char *path, const TlTrace *trace, const TlQuery *query,
                               const char *search, GError **error)
{
    g_autoptr(TlScene) scene = tl_scene_of_query(trace, query, PICTURE_WIDTH, error);
    if (!scene || !tl_query_check(query, error))
        return FALSE;
    g_autoptr(GError) damage = NULL;
    g_autoptr(TlNotes) notes = trace->complete ? tl_notes_load(trace, &damage) : tl_notes_new();
    TlQuery summed = *query;
    if (tl_notes_has_view(notes) && chooses_nothing(query, trace)) {
        show_view(scene, &notes->view);
        search = scene->hits ? notes->view.filter : NULL;
        if (tl_range_length(scene->selection) > 0)
            summed.range = scene->selection;
    }
    g_auto(TlPicture) view = {0};
    tl_picture_add_busiest(&view, scene, query, NULL, PICTURE_THREADS);
    TlHtmlReport report = {.query = &summed,
                           .examined = query->range,
                           .view = &view,
                           .search = search,
                           .warning = damage ? damage->message : NULL};
    return tl_html_report_save(&report, path, NULL, error);
}
