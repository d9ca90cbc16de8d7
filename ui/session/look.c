#include "session/look.h"

struct _TlLook {
    GObject parent_instance;
    TlClock clock;
    gboolean dark, color_by_cpu, arrows, all_columns;
    char **source_folders;
};

G_DEFINE_FINAL_TYPE(TlLook, tl_look, G_TYPE_OBJECT)

enum { PROP_CLOCK = 1, PROP_DARK, PROP_COLOR_BY_CPU, PROP_ARROWS, PROP_ALL_COLUMNS, N_PROPS };
static GParamSpec *properties[N_PROPS];

TlClock tl_look_get_clock(TlLook *self)
{
    return self->clock;
}

gboolean tl_look_get_dark(TlLook *self)
{
    return self->dark;
}

gboolean tl_look_get_color_by_cpu(TlLook *self)
{
    return self->color_by_cpu;
}

gboolean tl_look_get_arrows(TlLook *self)
{
    return self->arrows;
}

gboolean tl_look_get_all_columns(TlLook *self)
{
    return self->all_columns;
}

const char *const *tl_look_get_source_folders(TlLook *self)
{
    return (const char *const *)self->source_folders;
}

void tl_look_add_source_folder(TlLook *self, const char *path)
{
    enum { MOST_FOLDERS = 10 };
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_strv_builder_add(folders, path);
    for (guint i = 0, count = 1; self->source_folders[i] && count < MOST_FOLDERS; i++)
        if (!g_str_equal(self->source_folders[i], path)) {
            g_strv_builder_add(folders, self->source_folders[i]);
            count++;
        }
    g_strfreev(self->source_folders);
    self->source_folders = g_strv_builder_end(folders);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlLook *self = TL_LOOK(object);
    switch (id) {
    case PROP_CLOCK:
        g_value_set_int(value, (int)self->clock);
        break;
    case PROP_DARK:
        g_value_set_boolean(value, self->dark);
        break;
    case PROP_COLOR_BY_CPU:
        g_value_set_boolean(value, self->color_by_cpu);
        break;
    case PROP_ARROWS:
        g_value_set_boolean(value, self->arrows);
        break;
    case PROP_ALL_COLUMNS:
        g_value_set_boolean(value, self->all_columns);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    TlLook *self = TL_LOOK(object);
    switch (id) {
    case PROP_CLOCK:
        self->clock = g_value_get_int(value);
        break;
    case PROP_DARK:
        self->dark = g_value_get_boolean(value);
        break;
    case PROP_COLOR_BY_CPU:
        self->color_by_cpu = g_value_get_boolean(value);
        break;
    case PROP_ARROWS:
        self->arrows = g_value_get_boolean(value);
        break;
    case PROP_ALL_COLUMNS:
        self->all_columns = g_value_get_boolean(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void finalize(GObject *object)
{
    g_strfreev(TL_LOOK(object)->source_folders);
    G_OBJECT_CLASS(tl_look_parent_class)->finalize(object);
}

static void tl_look_class_init(TlLookClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    properties[PROP_CLOCK] =
        g_param_spec_int("clock", NULL, NULL, TL_CLOCK_START, TL_CLOCK_DAY, TL_CLOCK_START,
                         G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_DARK] =
        g_param_spec_boolean("dark", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_COLOR_BY_CPU] = g_param_spec_boolean(
        "color-by-cpu", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ARROWS] = g_param_spec_boolean("arrows", NULL, NULL, TRUE,
                                                   G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ALL_COLUMNS] = g_param_spec_boolean("all-columns", NULL, NULL, FALSE,
                                                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void tl_look_init(TlLook *self)
{
    self->arrows = TRUE;
    self->source_folders = g_new0(char *, 1);
}

TlLook *tl_look_new(void)
{
    return g_object_new(TL_TYPE_LOOK, NULL);
}
