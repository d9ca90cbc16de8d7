/* What is remembered between runs: see data/org.threadline.Threadline.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* Call it before GTK starts. It finds the schema by the program's @data_folder, and chooses a
 * backend that can write. */
gboolean tl_settings_init(const char *data_folder, GError **error);
GSettings *tl_settings_new(void);

/* The newest first. Each is the absolute paths that were open together, as a string array. */
GPtrArray *tl_settings_load_recent(void);
void tl_settings_add_recent(const char *const *paths);
