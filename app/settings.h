/* What is remembered between runs: see data/org.threadline.Threadline.gschema.xml. */
#pragma once

#include "session/session.h"

#define TL_APPLICATION_ID "org.threadline.Threadline"

/* Call it before GTK starts. It finds the schema by the program's @data_folder, and chooses a
 * backend that can write. */
gboolean tl_settings_init(const char *data_folder, GError **error);
GSettings *tl_settings_new(void);
/* Ignores a size that the key does not allow. */
void tl_settings_set_size(GSettings *settings, const char *name, int size);

/* The clock, the colors and the order of rows, which a new session takes from the last one. */
void tl_settings_restore_choices(TlSession *session);
void tl_settings_save_choices(GSettings *settings, const TlSession *session);

/* The path of a sample trace, such as "sample.tar.xz". */
char *tl_settings_find_sample(const char *name);
/* The newest first. Each is the absolute paths that were open together, as a string array. */
GPtrArray *tl_settings_load_recent(void);
void tl_settings_add_recent(const char *const *paths);
