/* Saves a timeline as PNG, SVG or PDF, with its trace's name, its labels, ruler and legend. */
#pragma once

#include "paint/scene.h"

typedef enum { TL_PICTURE_PNG, TL_PICTURE_SVG, TL_PICTURE_PDF } TlPictureFormat;

/* Panes of one width and range, top to bottom. Each is drawn from its @scroll to its @height. */
typedef struct {
    TlScene *panes[3];
    guint n_panes;
    const TlScene *pinned; /* the one of them that has the pinned rows, or NULL */
    guint rows_left_out;
    gboolean is_screenful; /* it is meant to be short, so it gives no advice on those */
} TlPicture;

void tl_picture_clear(TlPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPicture, tl_picture_clear)

/* Adds a copy of @like with the first of @rows, as far as they fit the height of @most_rows
 * threads. */
TlScene *tl_picture_add_pane(TlPicture *picture, const TlScene *like, TlRows *rows,
                             guint most_rows);

gboolean tl_picture_encode(const TlPicture *picture, TlPictureFormat format, GByteArray *bytes,
                           GError **error);
/* The format goes by the ending of @path; another ending is a TL_ERROR_USAGE. */
gboolean tl_picture_save(const TlPicture *picture, const char *path, GError **error);
