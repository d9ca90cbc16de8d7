#include "settings.h"

#include "application.h"

#include <glib/gi18n.h>

enum { MAX_RECENT = 6 };

static GSettingsSchema *schema;

static GSettingsSchema *schema_in(const char *folder)
{
    GSettingsSchemaSource *source =
        g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
    if (!source)
        return NULL;
    GSettingsSchema *found = g_settings_schema_source_lookup(source, TL_APPLICATION_ID, FALSE);
    g_settings_schema_source_unref(source);
    return found;
}

gboolean tl_settings_init(const char *data_folder, GError **error)
{
    /* Without a session bus, as over ssh or in a container, dconf drops every change. */
    g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    if (!bus)
        g_setenv("GSETTINGS_BACKEND", "keyfile", FALSE);

    /* Not GLib's search path, which may lack our prefix or hold another version's schema. The
     * prefix's shared folder comes first, since it has the distribution's overrides. */
    g_autofree char *shared = g_build_filename(data_folder, "..", "glib-2.0", "schemas", NULL);
    schema = schema_in(shared) ?: schema_in(data_folder);
    if (!schema)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    _("the settings schema is missing from %s; install Threadline again"),
                    data_folder);
    return schema != NULL;
}

GSettings *tl_settings_new(void)
{
    return g_settings_new_full(schema, NULL, NULL);
}

GPtrArray *tl_settings_load_recent(void)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    g_autoptr(GVariantIter) entries = NULL;
    g_settings_get(settings, "recent-traces", "aaay", &entries);
    GPtrArray *recent = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **paths = NULL;
         recent->len < MAX_RECENT && g_variant_iter_next(entries, "^aay", &paths);) {
        if (paths[0] && *paths[0])
            g_ptr_array_add(recent, paths);
        else
            g_strfreev(paths);
    }
    return recent;
}

void tl_settings_add_recent(const char *const *paths)
{
    g_auto(GStrv) newest = g_new0(char *, g_strv_length((char **)paths) + 1);
    for (guint i = 0; paths[i]; i++)
        newest[i] = g_canonicalize_filename(paths[i], NULL);
    GVariantBuilder entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aaay"));
    g_variant_builder_add(&entries, "^aay", newest);
    g_autoptr(GPtrArray) earlier = tl_settings_load_recent();
    for (guint i = 0, count = 1; i < earlier->len && count < MAX_RECENT; i++)
        if (!g_strv_equal(earlier->pdata[i], (const char *const *)newest)) {
            g_variant_builder_add(&entries, "^aay", earlier->pdata[i]);
            count++;
        }
    g_autoptr(GSettings) settings = tl_settings_new();
    g_settings_set(settings, "recent-traces", "aaay", &entries);
}
