/* Real keys and pointer events, sent through the X server by xdotool while the main loop runs. */
#pragma once

#include "support/harness.h"

#include <gtk/gtk.h>

/* Runs the main loop until @condition holds. If it never does, nothing after it can be trusted, and
 * the program ends. */
#define WAIT_UNTIL(condition)                                                                      \
    for (gint64 since = g_get_monotonic_time(); !(condition);)                                     \
    keep_waiting(since, G_STRLOC ": " #condition)
void keep_waiting(gint64 since, const char *what);
/* After a frame, the widget's place is final, and GTK has handed on the motion that it held back.
 */
void wait_for_frame(GtkWidget *widget);

/* Runs a chain of xdotool's commands, and returns once the events have been handled. */
void xdotool(const char *arguments);
/* xdotool's names, with spaces between: "ctrl+f Return". */
void press(const char *keys);
void type_text(const char *typed);
/* Also presses Enter. */
void enter(const char *typed);

/* Coordinates are the widget's. */
void point_at(GtkWidget *widget, double x, double y);
void click_at(GtkWidget *widget, double x, double y, int button);
void click(GtkWidget *widget);
void hold_button(int button, gboolean down);
void drag(GtkWidget *widget, double from_x, double to_x, double y, int button);
/* Up is positive. @modifier is a key to hold, or NULL. */
void turn_wheel(int notches, const char *modifier);

/* Begins the arguments of a program that must not outlive a test that aborts. */
#define ENDING_WITH_TEST "setpriv", "--pdeathsig", "TERM"

/* On a busy machine, a key or a click can go astray while a menu takes or leaves its place. */
#define REPEAT_UNTIL(action, condition)                                                            \
    for (gint64 first_try = g_get_monotonic_time(), last_try = 0; !(condition);                    \
         keep_waiting(first_try, G_STRLOC ": " #condition))                                        \
        if (!last_try || g_get_monotonic_time() - last_try > 5 * G_TIME_SPAN_SECOND)               \
    (action), last_try = g_get_monotonic_time()
