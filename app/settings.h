/* What is remembered between runs, in one file under the XDG state folder. It is a convenience: a
 * file that cannot be read or written gives the defaults. */
#pragma once

#include <glib.h>

typedef struct {
    int width, height, maximized;
    int inspector_width, tabs_height, inspector_shown, tabs_shown;
    int clock, color_by_cpu, arrows, row_order, flat_rows;
} TlLayout;

TlLayout tl_settings_load_layout(void);
void tl_settings_save_layout(const TlLayout *layout);

/* "system", "light" or "dark". */
char *tl_settings_load_style(void);
void tl_settings_save_style(const char *style);

/* The newest first. Each is the absolute paths that were open together, as a string array. */
GPtrArray *tl_settings_load_recent(void);
void tl_settings_add_recent(const char *const *paths);
