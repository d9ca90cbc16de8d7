#include "screen-reader.h"

static GSubprocess *program;
static AtspiAccessible *focus;

static void on_focus(AtspiEvent *event, void *unused)
{
    if (event->detail1)
        g_set_object(&focus, event->source);
    g_boxed_free(ATSPI_TYPE_EVENT, event);
}

/* libatspi may ask a program for its cache before GTK has put that on the bus. */
static gboolean is_fatal(const char *domain, GLogLevelFlags level, const char *message,
                         gpointer unused)
{
    return g_strcmp0(domain, "dbind") != 0 || !strstr(message, "GetItems");
}

static void log_if_fatal(const char *domain, GLogLevelFlags level, const char *message,
                         gpointer unused)
{
    if (is_fatal(domain, level, message, NULL))
        g_log_default_handler(domain, level, message, NULL);
}

void screen_reader_init(int *argc, char ***argv)
{
    harness_init(argc, argv);
    g_log_set_handler("dbind", G_LOG_LEVEL_WARNING | G_LOG_FLAG_FATAL, log_if_fatal, NULL);
    g_assert_cmpint(atspi_init(), ==, 0);
    /* A busy machine is no reason for a call to fail. */
    atspi_set_timeout(60000, 60000);
    static AtspiEventListener *listener;
    listener = atspi_event_listener_new(on_focus, NULL, NULL);
    g_assert_true(atspi_event_listener_register(listener, "object:state-changed:focused", NULL));
}

void start_reading(const char *path)
{
    g_test_log_set_fatal_handler(is_fatal, NULL);
    g_clear_object(&focus);
    program = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, ENDING_WITH_TEST, "env",
                               "G_DEBUG=fatal-warnings", "threadline", path, NULL);
    g_assert_nonnull(program);
    const char *pid = text("%s\n", g_subprocess_get_identifier(program));
    WAIT_UNTIL(g_str_equal(try_shell("xdotool getactivewindow getwindowpid").out, pid));
}

void stop_reading(void)
{
    send_keys("ctrl+q");
    WAIT_UNTIL(!g_subprocess_get_identifier(program));
    g_assert_true(g_subprocess_wait_check(program, NULL, NULL));
    g_clear_object(&program);
}

void send_keys(const char *keys)
{
    shell("xdotool key %s", keys);
}

/* GTK 4.8 does not announce every change, so nothing is answered from libatspi's cache. */
static AtspiAccessible *afresh(AtspiAccessible *object)
{
    atspi_accessible_clear_cache(object);
    return object;
}

AtspiAccessible *child_of(AtspiAccessible *parent, int index)
{
    if (!parent || index >= atspi_accessible_get_child_count(afresh(parent), NULL))
        return NULL;
    return free_after_case(atspi_accessible_get_child_at_index(parent, index, NULL),
                           g_object_unref);
}

static AtspiAccessible *find_under(AtspiAccessible *object, AtspiRole role, const char *name)
{
    if (role_of(object) == role && g_str_equal(name_of(object), name))
        return object;
    AtspiAccessible *found = NULL, *child = NULL;
    for (int i = 0; !found && (child = child_of(object, i)); i++)
        found = find_under(child, role, name);
    return found;
}

AtspiAccessible *accessible_named(AtspiRole role, const char *name)
{
    AtspiAccessible *desktop = free_after_case(atspi_get_desktop(0), g_object_unref), *found = NULL;
    for (gint64 began = g_get_monotonic_time(); !(found = find_under(desktop, role, name));)
        keep_waiting(began, name);
    return found;
}

AtspiAccessible *announced_focus(void)
{
    return focus ? free_after_case(g_object_ref(focus), g_object_unref) : NULL;
}

const char *name_of(AtspiAccessible *object)
{
    char *name = object ? atspi_accessible_get_name(afresh(object), NULL) : NULL;
    return name ? free_after_case(name, g_free) : "";
}

const char *description_of(AtspiAccessible *object)
{
    char *description = object ? atspi_accessible_get_description(afresh(object), NULL) : NULL;
    return description ? free_after_case(description, g_free) : "";
}

gboolean has_state(AtspiAccessible *object, AtspiStateType state)
{
    g_autoptr(GObject) states =
        object ? G_OBJECT(atspi_accessible_get_state_set(afresh(object))) : NULL;
    return states && atspi_state_set_contains(ATSPI_STATE_SET(states), state);
}

AtspiRole role_of(AtspiAccessible *object)
{
    return object ? atspi_accessible_get_role(object, NULL) : ATSPI_ROLE_INVALID;
}
