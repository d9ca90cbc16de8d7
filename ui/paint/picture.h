/* Saves a timeline as PNG, SVG or PDF, with its labels, ruler and legend. */
#pragma once

#include "paint/scene.h"
#include "query/query.h"

typedef enum { TL_PICTURE_PNG, TL_PICTURE_SVG, TL_PICTURE_PDF } TlPictureFormat;

/* Panes of one width and range, top to bottom. Each is drawn from its @scroll to its @height. */
typedef struct {
    TlScene *panes[3];
    guint n_panes;
    guint rows_left_out;
} TlPicture;

void tl_picture_clear(TlPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPicture, tl_picture_clear)

typedef enum { TL_PICTURE_CPUS = 1, TL_PICTURE_THREADS = 2 } TlPicturePanes;

/* Fills an empty picture with the CPUs or active threads that @query chooses, and its filter's
 * hits. */
gboolean tl_picture_add_query(TlPicture *picture, const TlTrace *trace, const TlQuery *query,
                              TlPicturePanes panes, int width, GError **error);

gboolean tl_picture_encode(const TlPicture *picture, TlPictureFormat format, GByteArray *bytes,
                           GError **error);
/* The format goes by the ending of @path; another ending is a TL_ERROR_USAGE. */
gboolean tl_picture_save(const TlPicture *picture, const char *path, GError **error);

/* Saves the picture of a query, with the trace's stored marks. */
gboolean tl_picture_export(const char *path, const TlTrace *trace, const TlQuery *query,
                           gboolean cpus_view, int width, GError **error);
