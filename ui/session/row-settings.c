#include "session/row-settings.h"

enum { MANY_THREADS = 40 };

/* A switch that has a default for each trace, until the user chooses. */
typedef struct {
    gboolean on, chosen;
} Switch;

/* Each is a property that shows or hides such rows. */
static const struct {
    const char *name;
    gboolean at_first;
} kinds_of_rows[] = {
    {"charts", TRUE}, {"spans", TRUE}, {"counters", TRUE}, {"runnable", FALSE}, {"disks", FALSE}};

struct _TlRowSettings {
    GObject parent_instance;
    TlDocument *document;
    char *text;
    TlRowOrder order;
    gboolean flat;
    Switch active_only;
    gboolean shows[G_N_ELEMENTS(kinds_of_rows)];
    guint32 root;
    GArray *pinned, *folded;
};

G_DEFINE_FINAL_TYPE(TlRowSettings, tl_row_settings, G_TYPE_OBJECT)

enum {
    PROP_TEXT = 1,
    PROP_ORDER,
    PROP_FLAT,
    PROP_ACTIVE_ONLY,
    PROP_ROOT,
    PROP_PINNED,
    PROP_FOLDED,
    PROP_FIRST_KIND,
    N_PROPS = PROP_FIRST_KIND + G_N_ELEMENTS(kinds_of_rows)
};
static GParamSpec *properties[N_PROPS];

const char *tl_row_settings_get_text(TlRowSettings *self)
{
    return self->text;
}

TlRowOrder tl_row_settings_get_order(TlRowSettings *self)
{
    return self->order;
}

gboolean tl_row_settings_get_flat(TlRowSettings *self)
{
    return self->flat;
}

gboolean tl_row_settings_get_active_only(TlRowSettings *self)
{
    return self->active_only.on;
}

gboolean tl_row_settings_get_charts(TlRowSettings *self)
{
    return self->shows[0];
}

guint32 tl_row_settings_get_root(TlRowSettings *self)
{
    return self->root;
}

GArray *tl_row_settings_get_pinned(TlRowSettings *self)
{
    return self->pinned;
}

GArray *tl_row_settings_get_folded(TlRowSettings *self)
{
    return self->folded;
}

static void toggle(GArray *set, gconstpointer member)
{
    gsize size = g_array_get_element_size(set);
    for (guint i = 0; i < set->len; i++)
        if (memcmp(set->data + i * size, member, size) == 0) {
            g_array_remove_index(set, i);
            return;
        }
    g_array_append_vals(set, member, 1);
}

void tl_row_settings_toggle_pin(TlRowSettings *self, TlPin pin)
{
    toggle(self->pinned, &pin);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_PINNED]);
}

void tl_row_settings_toggle_fold(TlRowSettings *self, guint32 process)
{
    toggle(self->folded, &process);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FOLDED]);
}

void tl_row_settings_fold_all(TlRowSettings *self, gboolean fold)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    g_array_set_size(self->folded, 0);
    for (guint32 process = TL_FIRST_TASK; fold && process < trace->processes->len; process++)
        if (tl_trace_process(trace, process)->n_threads > 1)
            g_array_append_val(self->folded, process);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FOLDED]);
}

/* Returns whether it changed. */
static gboolean set_default(Switch *setting, gboolean on)
{
    if (setting->chosen || setting->on == on)
        return FALSE;
    setting->on = on;
    return TRUE;
}

static void follow_trace(TlRowSettings *self)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    if (!trace) {
        g_object_set(self, "root", TL_NOBODY, NULL);
        tl_row_settings_fold_all(self, FALSE);
        g_array_set_size(self->pinned, 0);
        g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_PINNED]);
        return;
    }
    if (set_default(&self->active_only, trace->threads->len > MANY_THREADS))
        g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ACTIVE_ONLY]);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlRowSettings *self = TL_ROW_SETTINGS(object);
    switch (id) {
    case PROP_TEXT:
        g_value_set_string(value, self->text);
        break;
    case PROP_ORDER:
        g_value_set_int(value, (int)self->order);
        break;
    case PROP_FLAT:
        g_value_set_boolean(value, self->flat);
        break;
    case PROP_ACTIVE_ONLY:
        g_value_set_boolean(value, self->active_only.on);
        break;
    case PROP_ROOT:
        g_value_set_uint(value, self->root);
        break;
    case PROP_PINNED:
        g_value_set_boxed(value, self->pinned);
        break;
    case PROP_FOLDED:
        g_value_set_boxed(value, self->folded);
        break;
    default:
        g_value_set_boolean(value, self->shows[id - PROP_FIRST_KIND]);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    TlRowSettings *self = TL_ROW_SETTINGS(object);
    switch (id) {
    case PROP_TEXT:
        g_free(self->text);
        self->text = g_value_dup_string(value);
        break;
    case PROP_ORDER:
        self->order = g_value_get_int(value);
        break;
    case PROP_FLAT:
        self->flat = g_value_get_boolean(value);
        break;
    case PROP_ACTIVE_ONLY:
        self->active_only = (Switch){.on = g_value_get_boolean(value), .chosen = TRUE};
        break;
    case PROP_ROOT:
        self->root = g_value_get_uint(value);
        break;
    default:
        self->shows[id - PROP_FIRST_KIND] = g_value_get_boolean(value);
    }
}

static void finalize(GObject *object)
{
    TlRowSettings *self = TL_ROW_SETTINGS(object);
    g_free(self->text);
    g_array_unref(self->pinned);
    g_array_unref(self->folded);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_row_settings_parent_class)->finalize(object);
}

static void tl_row_settings_class_init(TlRowSettingsClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    properties[PROP_TEXT] =
        g_param_spec_string("text", NULL, NULL, NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ORDER] =
        g_param_spec_int("order", NULL, NULL, TL_ROW_ORDER_BIRTH, TL_ROW_ORDER_CPU_TIME,
                         TL_ROW_ORDER_BIRTH, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_FLAT] =
        g_param_spec_boolean("flat", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ACTIVE_ONLY] = g_param_spec_boolean("active-only", NULL, NULL, FALSE,
                                                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ROOT] = g_param_spec_uint("root", NULL, NULL, 0, G_MAXUINT32, TL_NOBODY,
                                              G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_PINNED] =
        g_param_spec_boxed("pinned", NULL, NULL, G_TYPE_ARRAY, TL_PARAM_READ_ONLY);
    properties[PROP_FOLDED] =
        g_param_spec_boxed("folded", NULL, NULL, G_TYPE_ARRAY, TL_PARAM_READ_ONLY);
    for (guint i = 0; i < G_N_ELEMENTS(kinds_of_rows); i++)
        properties[PROP_FIRST_KIND + i] =
            g_param_spec_boolean(kinds_of_rows[i].name, NULL, NULL, kinds_of_rows[i].at_first,
                                 G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void tl_row_settings_init(TlRowSettings *self)
{
    for (guint i = 0; i < G_N_ELEMENTS(kinds_of_rows); i++)
        self->shows[i] = kinds_of_rows[i].at_first;
    self->pinned = TL_ARRAY_NEW(TlPin);
    self->folded = TL_ARRAY_NEW(guint32);
}

TlRowSettings *tl_row_settings_new(TlDocument *document)
{
    TlRowSettings *self = g_object_new(TL_TYPE_ROW_SETTINGS, NULL);
    self->document = g_object_ref(document);
    tl_document_add_follower(document, self, G_CALLBACK(follow_trace));
    return self;
}
