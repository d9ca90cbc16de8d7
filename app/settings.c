#include "settings.h"

#include <glib/gi18n.h>

enum { MAX_RECENT = 6 };

static GSettingsSchema *schema;
static char *samples_folder;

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
    samples_folder = g_strdup(data_folder);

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

void tl_settings_set_size(GSettings *settings, const char *name, int size)
{
    /* GSettings warns of a value out of range, and a window manager may impose any size. */
    g_autoptr(GSettingsSchemaKey) key = g_settings_schema_get_key(schema, name);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_int32(size));
    if (g_settings_schema_key_range_check(key, value))
        g_settings_set_value(settings, name, value);
}

void tl_settings_restore_choices(TlSession *session)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    g_object_set(session->look, "clock", g_settings_get_enum(settings, "clock"), "color-by-cpu",
                 g_settings_get_boolean(settings, "color-by-cpu"), "arrows",
                 g_settings_get_boolean(settings, "arrows"), NULL);
    g_object_set(session->rows, "order", g_settings_get_enum(settings, "row-order"), "flat",
                 g_settings_get_boolean(settings, "flat-rows"), NULL);
    g_auto(GStrv) folders = NULL;
    g_settings_get(settings, "source-folders", "^aay", &folders);
    for (guint i = g_strv_length(folders); i-- > 0;)
        tl_look_add_source_folder(session->look, folders[i]);
}

void tl_settings_save_choices(GSettings *settings, const TlSession *session)
{
    g_settings_set_enum(settings, "clock", tl_look_get_clock(session->look));
    g_settings_set_boolean(settings, "color-by-cpu", tl_look_get_color_by_cpu(session->look));
    g_settings_set_boolean(settings, "arrows", tl_look_get_arrows(session->look));
    g_settings_set_enum(settings, "row-order", tl_row_settings_get_order(session->rows));
    g_settings_set_boolean(settings, "flat-rows", tl_row_settings_get_flat(session->rows));
    g_settings_set(settings, "source-folders", "^aay", tl_look_get_source_folders(session->look));
}

char *tl_settings_find_sample(const char *name)
{
    return g_build_filename(samples_folder, name, NULL);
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
