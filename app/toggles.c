#include "toggles.h"

/* An int or a gboolean of the session. */
typedef struct {
    const char *action;
    gsize offset;
    TlChanges changes;
    int n_choices; /* 0 for a check mark */
} Toggle;

static const Toggle toggles[] = {
    {"active-only", offsetof(TlSession, rows.active_only), TL_CHANGED_ROWS},
    {"flat", offsetof(TlSession, rows.flat), TL_CHANGED_ROWS},
    {"charts", offsetof(TlSession, rows.charts), TL_CHANGED_ROWS},
    {"order", offsetof(TlSession, rows.order), TL_CHANGED_ROWS, TL_ROW_ORDER_CPU_TIME + 1},
    {"color-by-cpu", offsetof(TlSession, look.color_by_cpu), TL_CHANGED_LOOK},
    {"arrows", offsetof(TlSession, look.arrows), TL_CHANGED_LOOK},
    {"all-columns", offsetof(TlSession, look.all_columns), TL_CHANGED_LOOK},
    {"clock", offsetof(TlSession, look.clock), TL_CHANGED_LOOK, TL_CLOCK_DAY + 1},
};

static GVariant *state_of(const Toggle *toggle, const TlSession *session)
{
    int value = G_STRUCT_MEMBER(int, session, toggle->offset);
    return toggle->n_choices ? g_variant_new_int32(value) : g_variant_new_boolean(value);
}

static void change_state(GObject *action, GVariant *state, TlSession *session)
{
    const Toggle *toggle = g_object_get_data(action, "toggle");
    int *member = G_STRUCT_MEMBER_P(session, toggle->offset);
    int value = toggle->n_choices ? g_variant_get_int32(state) : g_variant_get_boolean(state);
    *member = CLAMP(value, 0, MAX(toggle->n_choices - 1, 1));
    session->rows.active_only_chosen |= member == &session->rows.active_only;
    session->rows.charts_chosen |= member == &session->rows.charts;
    tl_session_announce(session, toggle->changes);
}

static void show_states(gpointer data, TlChanges changes)
{
    TlWindow *window = data;
    for (const Toggle *toggle = toggles; toggle < toggles + G_N_ELEMENTS(toggles); toggle++)
        g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(
                                      G_ACTION_MAP(window->widget), toggle->action)),
                                  state_of(toggle, window->session));
}

static void add_visibility(TlWindow *window, const char *name, GtkWidget *widget)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, widget, "visible");
    g_action_map_add_action(G_ACTION_MAP(window->widget), G_ACTION(action));
}

void tl_toggles_add(TlWindow *window)
{
    for (const Toggle *toggle = toggles; toggle < toggles + G_N_ELEMENTS(toggles); toggle++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new_stateful(
            toggle->action, toggle->n_choices ? G_VARIANT_TYPE_INT32 : NULL,
            state_of(toggle, window->session));
        g_object_set_data(G_OBJECT(action), "toggle", (gpointer)toggle);
        g_signal_connect(action, "change-state", G_CALLBACK(change_state), window->session);
        g_action_map_add_action(G_ACTION_MAP(window->widget), G_ACTION(action));
    }
    add_visibility(window, "inspector", window->inspector);
    add_visibility(window, "tables", window->tabs->widget);
    tl_session_watch(window->session, TL_CHANGED_TRACE | TL_CHANGED_ROWS | TL_CHANGED_LOOK,
                     show_states, window);
}
