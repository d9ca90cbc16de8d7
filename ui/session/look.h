/* How times and states are shown, and where sources lie. Several documents can share one look.
 *
 * Properties, all writable: "clock" (a TlClock), "dark", "color-by-cpu", "arrows", "all-columns".
 */
#pragma once

#include "paint/scene.h"

#include <glib-object.h>

#define TL_TYPE_LOOK (tl_look_get_type())
G_DECLARE_FINAL_TYPE(TlLook, tl_look, TL, LOOK, GObject)

TlLook *tl_look_new(void);

TlClock tl_look_get_clock(TlLook *self);
gboolean tl_look_get_dark(TlLook *self);
gboolean tl_look_get_color_by_cpu(TlLook *self);
/* Whether wake-ups are drawn. */
gboolean tl_look_get_arrows(TlLook *self);
/* Whether tables show their minor columns too. */
gboolean tl_look_get_all_columns(TlLook *self);
/* Where the user keeps source files, the newest first. */
const char *const *tl_look_get_source_folders(TlLook *self);
void tl_look_add_source_folder(TlLook *self, const char *path);
