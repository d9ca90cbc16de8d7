#include "views/span-chooser.h"

#include "notes/text-list.h"
#include "paint/span-overlay.h"
#include "report/span-choice.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlSpanChooser {
    TlView parent_instance;
    GtkWidget *button;
    GActionMap *actions;
    char *chosen;
    TlNotes *known;  /* the trace's notes as last seen */
    TlNotes *recent; /* the rules of earlier traces that suit this one */
    gboolean has_rules;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlSpanChooser, tl_span_chooser, TL_TYPE_VIEW)

enum { PROP_CHOSEN = 1, PROP_HAS_RULES, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];

static const TlNotes *notes_of(TlSpanChooser *self)
{
    return tl_marks_get_notes(tl_view_get_session(self)->marks);
}

const TlSavedText *tl_span_chooser_get_rule(TlSpanChooser *self)
{
    return tl_notes_find_text(notes_of(self), TL_SAVED_RULE, self->chosen);
}

static gboolean makes_spans(const TlSavedText *rule)
{
    g_autoptr(TlArguments) arguments = tl_saved_span_rule(rule);
    return arguments != NULL;
}

static void add_item(GMenu *section, const char *label, const char *action, const char *target)
{
    tl_menu_append_plain(section, label, action, g_variant_new_string(target));
}

static void make_menu(GtkMenuButton *button, gpointer data)
{
    TlSpanChooser *self = data;
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) own = g_menu_new();
    g_autoptr(GMenu) recent = g_menu_new();
    g_autoptr(GMenu) commands = g_menu_new();
    add_item(own, _("Automatic"), "rules.chosen", "");
    TL_FOREACH (TlSavedText, rule, notes_of(self)->rules)
        if (makes_spans(rule))
            add_item(own, rule->name, "rules.chosen", rule->name);
    TL_FOREACH (TlSavedText, rule, self->recent->rules)
        if (!tl_notes_find_text(notes_of(self), TL_SAVED_RULE, rule->name))
            add_item(recent, rule->name, "rules.reuse", rule->name);
    g_menu_append(commands, _("Spans of Your Own…"), "win.own-spans");
    if (*self->chosen)
        g_menu_append(commands, _("Remove These"), "rules.remove");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(own));
    g_menu_append_section(menu, _("From Earlier Traces"), G_MENU_MODEL(recent));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(commands));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void update_button(TlSpanChooser *self)
{
    g_object_set(self->button, "label", *self->chosen ? self->chosen : _("Automatic"), NULL);
    self->has_rules = self->recent->rules->len > 0;
    TL_FOREACH (TlSavedText, rule, notes_of(self)->rules)
        self->has_rules |= makes_spans(rule);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_HAS_RULES]);
}

/* A rule that is new or changed is what the user wants to see. */
static void on_notes_changed(TlSpanChooser *self)
{
    const char *chosen = *self->chosen && !tl_span_chooser_get_rule(self) ? "" : NULL;
    gboolean differs = self->known->rules->len != notes_of(self)->rules->len;
    TL_FOREACH (TlSavedText, rule, notes_of(self)->rules) {
        const TlSavedText *before = tl_notes_find_text(self->known, TL_SAVED_RULE, rule->name);
        if (makes_spans(rule) && !(before && g_str_equal(before->text, rule->text)))
            chosen = rule->name;
    }
    tl_notes_free(self->known);
    self->known = tl_notes_copy(notes_of(self));
    if (chosen)
        g_object_set(self, "chosen", chosen, NULL);
    else if (differs)
        update_button(self);
}

static void reuse_rule(GSimpleAction *action, GVariant *name, gpointer data)
{
    TlSpanChooser *self = data;
    const TlSavedText *rule =
        tl_notes_find_text(self->recent, TL_SAVED_RULE, g_variant_get_string(name, NULL));
    if (rule)
        tl_marks_put_rule(tl_view_get_session(self)->marks, rule->name, rule->text);
}

static void remove_rule(GSimpleAction *action, GVariant *unused, gpointer data)
{
    tl_marks_put_rule(tl_view_get_session(data)->marks, TL_SPAN_CHOOSER(data)->chosen, NULL);
}

static void choose_rule(GSimpleAction *action, GVariant *name, gpointer data)
{
    g_object_set(data, "chosen", g_variant_get_string(name, NULL), NULL);
}

typedef struct {
    TlTrace *trace;
    TlNotes *suitable;
} Search;

static void find_recent(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    g_autoptr(TlNotes) all = tl_recent_rules_load();
    TL_FOREACH (TlSavedText, rule, all->rules) {
        g_autoptr(TlArguments) arguments = tl_saved_span_rule(rule);
        if (arguments && tl_span_arguments_check(search->trace, arguments, NULL))
            tl_notes_put_text(search->suitable, TL_SAVED_RULE, rule->name, rule->text);
    }
}

static void offer_recent(gpointer owner, gpointer data)
{
    TlSpanChooser *self = owner;
    tl_notes_free(self->recent);
    self->recent = g_steal_pointer(&((Search *)data)->suitable);
    update_button(self);
}

static void clear_search(gpointer data)
{
    Search *search = data;
    g_clear_pointer(&search->suitable, tl_notes_free);
    tl_trace_unref(search->trace);
}

static void on_loaded(TlSpanChooser *self)
{
    static const TlJobClass class = {
        .work = find_recent, .done = offer_recent, .clear = clear_search, .queue = TL_QUEUE_NOTES};
    Search *search = g_new(Search, 1);
    *search = (Search){.trace = tl_trace_ref(tl_view_get_trace(self)), .suitable = tl_notes_new()};
    tl_job_start(&self->job, &class, self, search);
}

static void on_unloading(TlSpanChooser *self)
{
    tl_job_cancel(&self->job);
    g_array_set_size(self->recent->rules, 0);
    update_button(self);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlSpanChooser *self = TL_SPAN_CHOOSER(object);
    g_autofree char *earlier = self->chosen;
    self->chosen = g_strdup(g_value_get_string(value) ?: "");
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(self->actions, "chosen")),
                              g_variant_new_string(self->chosen));
    update_button(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const TlSpanChooser *self = TL_SPAN_CHOOSER(object);
    if (id == PROP_CHOSEN)
        g_value_set_string(value, self->chosen);
    else
        g_value_set_boolean(value, self->has_rules);
}

static void constructed(GObject *object)
{
    TlSpanChooser *self = TL_SPAN_CHOOSER(object);
    const TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_span_chooser_parent_class)->constructed(object);
    tl_view_follow(self, session->marks, "notify::notes", G_CALLBACK(on_notes_changed));
    tl_view_follow(self, session->document, "loaded", G_CALLBACK(on_loaded));
    tl_view_follow(self, session->document, "unloading", G_CALLBACK(on_unloading));
    on_notes_changed(self);
    update_button(self);
}

static void dispose(GObject *object)
{
    tl_job_cancel(&TL_SPAN_CHOOSER(object)->job);
    G_OBJECT_CLASS(tl_span_chooser_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TlSpanChooser *self = TL_SPAN_CHOOSER(object);
    g_free(self->chosen);
    tl_notes_free(self->known);
    tl_notes_free(self->recent);
    g_object_unref(self->actions);
    G_OBJECT_CLASS(tl_span_chooser_parent_class)->finalize(object);
}

static void tl_span_chooser_class_init(TlSpanChooserClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    properties[PROP_CHOSEN] =
        g_param_spec_string("chosen", NULL, NULL, "", G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_HAS_RULES] = g_param_spec_boolean("has-rules", NULL, NULL, FALSE,
                                                      G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);
}

static void tl_span_chooser_init(TlSpanChooser *self)
{
    static const GActionEntry entries[] = {
        {.name = "chosen", .activate = choose_rule, .parameter_type = "s", .state = "''"},
        {.name = "reuse", .activate = reuse_rule, .parameter_type = "s"},
        {.name = "remove", .activate = remove_rule},
    };
    self->chosen = g_strdup("");
    self->known = tl_notes_new();
    self->recent = tl_notes_new();
    self->actions = G_ACTION_MAP(g_simple_action_group_new());
    g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "rules", G_ACTION_GROUP(self->actions));
    self->button = tl_menu_button_new(NULL, _("Choose the spans"), NULL);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->button), make_menu, self, NULL);
    gtk_box_append(GTK_BOX(self), self->button);
}

TlSpanChooser *tl_span_chooser_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SPAN_CHOOSER, "session", session, NULL);
}
