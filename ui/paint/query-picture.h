/* Chooses the rows of a picture that no window has laid out. */
#pragma once

#include "paint/picture.h"
#include "query/query.h"

/* A scene without rows: @query's range and hits, the stored notes, and the overlays that a window
 * shows unasked. NULL with an error. */
TlScene *tl_scene_of_query(const TlTrace *trace, const TlQuery *query, int width, GError **error);

/* Fills an empty picture with a screenful like @like: the CPUs, the @pinned rows and the busiest of
 * the threads that @query chooses. Without @pinned, those are the plots and the selected thread. */
void tl_picture_add_busiest(TlPicture *picture, const TlScene *like, const TlQuery *query,
                            TlRows *pinned, guint most_threads);

/* Saves the picture of a query's CPUs or active threads, with the trace's stored marks. */
gboolean tl_picture_export(const char *path, const TlTrace *trace, const TlQuery *query,
                           gboolean cpus_view, int width, GError **error);
