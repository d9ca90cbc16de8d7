#include "input.h"

#include <gdk/x11/gdkx.h>

enum { PATIENCE_SECONDS = 60, NAP_US = 2000 };

void keep_waiting(gint64 since, const char *what)
{
    if (g_get_monotonic_time() - since > PATIENCE_SECONDS * G_TIME_SPAN_SECOND)
        g_error("waited in vain at %s", what);
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(NAP_US);
}

static void note_exit(GObject *process, GAsyncResult *result, gpointer exited)
{
    g_assert_true(g_subprocess_wait_check_finish(G_SUBPROCESS(process), result, NULL));
    *(gboolean *)exited = TRUE;
}

static void note_frame(gboolean *painted)
{
    *painted = TRUE;
}

void wait_for_frame(GtkWidget *widget)
{
    WAIT_UNTIL(gtk_widget_get_mapped(widget));
    g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(widget));
    gboolean painted = FALSE;
    gulong handler =
        g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(note_frame), &painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    WAIT_UNTIL(painted);
    g_signal_handler_disconnect(clock, handler);
}

static GSubprocess *start_xdotool(const char *arguments)
{
    /* The server must know that a menu has closed before the next key, or the menu gets it. */
    gdk_display_sync(gdk_display_get_default());
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(text("xdotool %s", arguments), NULL, &argv, NULL));
    g_autoptr(GError) error = NULL;
    GSubprocess *process =
        g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_NONE, &error);
    if (!process)
        g_error("%s", error->message);
    return process;
}

static void handle_events(void)
{
    gdk_display_sync(gdk_display_get_default());
    for (int i = 0; i < 100 && g_main_context_iteration(NULL, FALSE); i++)
        continue;
}

void xdotool(const char *arguments)
{
    g_autoptr(GSubprocess) process = start_xdotool(arguments);
    gboolean exited = FALSE;
    g_subprocess_wait_check_async(process, NULL, note_exit, &exited);
    WAIT_UNTIL(exited);
    handle_events();
}

void press(const char *keys)
{
    xdotool(text("key %s", keys));
}

void type_text(const char *typed)
{
    xdotool(text("type -- %s", (char *)free_after_case(g_shell_quote(typed), g_free)));
}

void enter(const char *typed)
{
    type_text(typed);
    press("Return");
}

void point_at(GtkWidget *widget, double x, double y)
{
    wait_for_frame(widget);
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_point_t point = {0};
    g_assert_true(gtk_widget_compute_point(widget, GTK_WIDGET(native),
                                           &(graphene_point_t){(float)x, (float)y}, &point));
    double left = 0, top = 0;
    gtk_native_get_surface_transform(native, &left, &top);
    int scale = gtk_widget_get_scale_factor(widget);
    xdotool(text("mousemove --window %lu -- %d %d",
                 gdk_x11_surface_get_xid(gtk_native_get_surface(native)),
                 (int)(point.x + left) * scale, (int)(point.y + top) * scale));
    wait_for_frame(widget);
}

void click_at(GtkWidget *widget, double x, double y, int button)
{
    point_at(widget, x, y);
    hold_button(button, TRUE);
    hold_button(button, FALSE);
}

void click(GtkWidget *widget)
{
    /* A menu may replace its items at any time. Whoever clicks on one tries again. */
    GtkWidget *kept = g_object_ref(widget);
    GtkWidget *surface = GTK_WIDGET(gtk_widget_get_native(kept));
    WAIT_UNTIL(!gtk_widget_get_root(kept) ||
               (gtk_widget_get_mapped(kept) && gtk_widget_get_width(kept) > 0));
    if (gtk_widget_get_root(kept))
        wait_for_frame(surface);
    graphene_point_t own = {(float)MIN(gtk_widget_get_width(kept) / 2, 10),
                            (float)gtk_widget_get_height(kept) / 2},
                     point = {0};
    gboolean is_there =
        gtk_widget_get_root(kept) && gtk_widget_compute_point(kept, surface, &own, &point);
    g_object_unref(kept);
    if (is_there)
        click_at(surface, point.x, point.y, GDK_BUTTON_PRIMARY);
}

/* After a layout, GTK asks the server for the pointer's state. If that has the button up before GTK
 * has read the release, the click is dropped. So no frame may run while the button moves. */
void hold_button(int button, gboolean down)
{
    g_autoptr(GSubprocess) process =
        start_xdotool(text("%s %d", down ? "mousedown" : "mouseup", button));
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
    handle_events();
}

void drag(GtkWidget *widget, double from_x, double to_x, double y, int button)
{
    point_at(widget, from_x, y);
    hold_button(button, TRUE);
    point_at(widget, (from_x + to_x) / 2, y);
    point_at(widget, to_x, y);
    hold_button(button, FALSE);
}

void turn_wheel(int notches, const char *modifier)
{
    const char *clicks = text("click --repeat %d --delay 10 %d", ABS(notches), notches > 0 ? 4 : 5);
    xdotool(modifier ? text("keydown %s %s keyup %s", modifier, clicks, modifier) : clicks);
}
