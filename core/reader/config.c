#include "reader/config.h"

#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "reader/unpack.h"

#include <glib/gi18n.h>
#include <libxml/parser.h>

#define SUFFIX ".lttng"
/* From ust/uid/1000/64-bit in a rotated chunk up to the session's folder. */
enum { MAX_LEVELS_UP = 8 };

#define FOREACH_CHILD(child, parent)                                                               \
    for (xmlNode *child = xmlFirstElementChild(parent); child; child = xmlNextElementSibling(child))

static xmlNode *child_named(xmlNode *parent, const char *name)
{
    FOREACH_CHILD(child, parent)
    if (g_str_equal(child->name, name))
        return child;
    return NULL;
}

static const char *text_of(const xmlNode *node)
{
    const xmlNode *text = node ? node->children : NULL;
    g_autofree char *copy = g_strdup(text && text->content ? (const char *)text->content : "");
    return tl_intern(g_strstrip(copy), -1);
}

static void add_channel(TlConfig *config, xmlNode *channel, const char *domain)
{
    GArray *rules = TL_ARRAY_NEW(TlRule);
    FOREACH_CHILD(event, child_named(channel, "events"))
    {
        g_autofree char *type = g_ascii_strdown(text_of(child_named(event, "type")), -1);
        g_autoptr(GString) exclusions = g_string_new(NULL);
        FOREACH_CHILD(exclusion, child_named(event, "exclusions"))
        g_string_append_printf(exclusions, "%s%s", exclusions->len ? " " : "", text_of(exclusion));
        const char *name = text_of(child_named(event, "name"));
        TL_APPEND(rules, TlRule, .pattern = *name ? name : "*", .type = tl_intern(type, -1),
                  .filter = text_of(child_named(event, "filter")),
                  .exclusions = tl_intern(exclusions->str, -1),
                  .enabled = !g_str_equal(text_of(child_named(event, "enabled")), "false"));
    }
    TL_APPEND(config->channels, TlConfigChannel, .name = text_of(child_named(channel, "name")),
              .domain = domain, .rules = rules);
}

static void free_config(gpointer data)
{
    TlConfig *config = data;
    TL_FOREACH (TlConfigChannel, channel, config->channels)
        g_array_unref(channel->rules);
    g_array_unref(config->channels);
    g_free(config);
}

static TlConfig *parse(const char *path, GBytes *bytes, GError **error)
{
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    xmlDoc *document = xmlReadMemory(text, (int)MIN(size, TL_MAX_METADATA_BYTES), NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    xmlNode *root = xmlDocGetRootElement(document);
    if (!root || !g_str_equal(root->name, "sessions")) {
        tl_fail(error, TL_ERROR_INPUT, _("%s: not an LTTng session configuration: %s"), path,
                root ? _("it has no <sessions>") : _("it is not well-formed XML"));
        xmlFreeDoc(document);
        return NULL;
    }
    TlConfig *config = g_new(TlConfig, 1);
    *config = (TlConfig){.path = tl_intern(path, -1), .channels = TL_ARRAY_NEW(TlConfigChannel)};
    FOREACH_CHILD(session, root)
    FOREACH_CHILD(domain, child_named(session, "domains"))
    {
        gboolean kernel = g_str_equal(text_of(child_named(domain, "type")), "KERNEL");
        FOREACH_CHILD(channel, child_named(domain, "channels"))
        add_channel(config, channel, kernel ? "kernel" : "ust");
    }
    xmlFreeDoc(document);
    return config;
}

static TlConfig *read_config(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file) {
        tl_fail(error, TL_ERROR_INPUT, _("%s: no such file, or not readable"), path);
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return parse(path, bytes, error);
}

static void add_unpacked(const char *path, GBytes *bytes, gpointer all)
{
    TlConfig *config = parse(path, bytes, NULL);
    if (config)
        g_ptr_array_add(all, config);
}

/* @place is a folder, an archive, or a folder inside one. */
static void read_all_at(TlConfigs *configs, const char *place)
{
    if (g_file_test(place, G_FILE_TEST_IS_REGULAR) && tl_is_archive(place))
        tl_archive_visit(place, (const char *[]){"*" SUFFIX, NULL}, add_unpacked, configs->all);
    g_autoptr(GPtrArray) paths = tl_list_folder(place, NULL);
    for (guint i = 0; paths && i < paths->len; i++) {
        TlConfig *config =
            g_str_has_suffix(paths->pdata[i], SUFFIX) ? read_config(paths->pdata[i], NULL) : NULL;
        if (config)
            g_ptr_array_add(configs->all, config);
    }
}

guint tl_config_position(const TlConfig *config, const TlCatalog *catalog, const TlChannel *channel)
{
    const char *domain = tl_catalog_recording(catalog, channel->recording)->domain;
    for (guint i = 0; config && i < config->channels->len; i++) {
        const TlConfigChannel *listed = TL_AT(config->channels, TlConfigChannel, i);
        if (listed->name == channel->name && g_str_equal(listed->domain, domain))
            return i + 1;
    }
    return 0;
}

static gboolean describes(const TlConfig *config, const TlCatalog *catalog, guint recording)
{
    TL_FOREACH (TlChannel, channel, catalog->channels)
        if (channel->recording == recording && tl_config_position(config, catalog, channel))
            return TRUE;
    return FALSE;
}

static const TlConfig *find_nearest(TlConfigs *configs, const TlCatalog *catalog, guint recording,
                                    GHashTable *visited)
{
    const char *places[MAX_LEVELS_UP] = {tl_catalog_recording(catalog, recording)->path};
    for (guint level = 0; level < MAX_LEVELS_UP; level++) {
        g_autofree char *above = level ? g_path_get_dirname(places[level - 1]) : NULL;
        places[level] = level ? tl_intern(above, -1) : places[0];
        if (g_hash_table_add(visited, (gpointer)places[level]))
            read_all_at(configs, places[level]);
    }
    for (guint level = 0; level < MAX_LEVELS_UP; level++)
        for (guint i = 0; i < configs->all->len; i++) {
            const TlConfig *config = configs->all->pdata[i];
            g_autofree char *folder = g_path_get_dirname(config->path);
            if (g_str_equal(folder, places[level]) && describes(config, catalog, recording))
                return config;
        }
    return NULL;
}

TlConfigs *tl_configs_find(const TlCatalog *catalog, const char *given, GError **error)
{
    g_autoptr(TlConfigs) configs = g_new(TlConfigs, 1);
    *configs = (TlConfigs){.all = g_ptr_array_new_with_free_func(free_config),
                           .of_recording = g_new0(const TlConfig *, catalog->recordings->len + 1)};
    TlConfig *config = given ? read_config(given, error) : NULL;
    if (given && !config)
        return NULL;
    if (config)
        g_ptr_array_add(configs->all, config);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < catalog->recordings->len; i++)
        configs->of_recording[i] = config ? config : find_nearest(configs, catalog, i, visited);
    return g_steal_pointer(&configs);
}

void tl_configs_free(TlConfigs *configs)
{
    g_ptr_array_unref(configs->all);
    g_free(configs->of_recording);
    g_free(configs);
}

gboolean tl_rule_matches(const TlRule *rule, const TlClass *class)
{
    gboolean is_call = (TL_ROLE_BIT(class->role) & TL_SYSCALL_ROLES) != 0;
    if (!g_str_equal(rule->type, "all") && is_call != g_str_equal(rule->type, "syscall"))
        return FALSE;
    g_auto(GStrv) exclusions = g_strsplit(rule->exclusions, " ", -1);
    for (char **exclusion = exclusions; *exclusion; exclusion++)
        if (g_pattern_match_simple(*exclusion, class->name))
            return FALSE;
    /* A function probe makes two events of its name. */
    g_autofree char *probed = g_strconcat(rule->pattern, "_*", NULL);
    return g_pattern_match_simple(rule->pattern,
                                  is_call && class->detail ? class->detail : class->name) ||
           ((g_str_equal(rule->type, "kretprobe") || g_str_equal(rule->type, "function")) &&
            g_pattern_match_simple(probed, class->name));
}
