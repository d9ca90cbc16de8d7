/* Runs the application inside the test, so that a case can act through the X server as a user does,
 * and look at the widgets directly. Any warning or critical ends the program. */
#pragma once

#include "application.h"
#include "input.h"
#include "settings.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"

/* A window and the parts of its view. It lasts as long as the window. */
typedef struct {
    GtkWindow *widget;
    TlTraceView *view;
    TlSession *session;
    TlTimeline *timeline;
    TlTabs *tabs;
    TlSearchBar *search;
    GtkWidget *toasts;
} TestWindow;

void driver_init(int *argc, char ***argv);
GtkApplication *application(void);

/* Call it again after the window gets another view; the former result is then freed. */
TestWindow *parts_of(TlWindow *widget);
/* @paths have spaces between; NULL opens the start page. */
TestWindow *create_window(const char *paths, TlOptions *options);
/* The same, but returns once it has the keyboard. */
TestWindow *start_window(const char *paths, TlOptions *options);
/* Until the trace, its notes and its first picture are there. */
void wait_for_trace(TestWindow *window);
TestWindow *open_window(const char *paths);
/* By key; returns once all that it stores is on disk. */
void close_window(TestWindow *window);

/* Each searches the mapped widgets of all windows, and gives NULL if there is none. */
GtkWidget *widget_named(const char *name);
GtkWidget *widget_with_tooltip(const char *tooltip);
GtkWidget *label_with(const char *part);
void click_label(const char *part);
/* Opens the menu of the button with that label or tooltip, and clicks an item. */
void choose_from_menu(const char *name, const char *item);
/* The same for a drop-down list. */
void choose_from_list(const char *tooltip, const char *item);
TlGrid *grid_named(const char *name);

/* The window other than @window that gets the keyboard next. */
GtkWindow *wait_for_dialog(TestWindow *window);
/* Types into that dialog, presses Enter and waits for it to go. */
void answer_dialog(TestWindow *window, const char *typed);
/* The same in a file chooser, with a path under the current folder. */
void choose_file(TestWindow *window, const char *path);
/* The same, but does not wait for the window, since another dialog may follow. */
void pick_file(TestWindow *window, const char *path);
/* Like choose_file(); also waits for the file, and returns its text. */
const char *save_as(TestWindow *window, const char *path);
/* The same, with a click on the chooser's check box of that label. */
const char *save_with_option(TestWindow *window, const char *path, const char *option);

/* As its key does, by the id of its class. A tab that is hidden appears. */
void go_to_tab(TestWindow *window, const char *id);
/* The rows that the current tab holds in their order, with folded ones left out. */
const Table *shown_table(TestWindow *window);
/* Until the current tab has a table with that column. */
const Table *wait_for_table(TestWindow *window, const char *column);
void click_table_row(TestWindow *window, guint64 row);
/* Opens the context menu of a cell that is in view, until it has @item; the second chooses that. */
void open_cell_menu(TestWindow *window, guint64 row, const char *column, const char *item);
void choose_for_cell(TestWindow *window, guint64 row, const char *column, const char *item);
const char *clipboard_text(void);

TlRowCanvas *cpu_pane(TestWindow *window);
TlRowCanvas *pinned_pane(TestWindow *window);
TlRowCanvas *thread_pane(TestWindow *window);
#define rows_in tl_row_canvas_get_rows
/* The ids of the timeline's threads, from the top, with spaces between. */
const char *thread_rows(TestWindow *window);
const char *pinned_rows(TestWindow *window);
/* Instants count from the start of the trace. */
double x_of(TestWindow *window, gint64 instant);
double y_of(TestWindow *window, gint32 tid);
void click_thread(TestWindow *window, gint32 tid, gint64 instant);
gint32 selected_tid(TestWindow *window);
gint64 selected_instant(TestWindow *window);
/* As painted last, once no paint is under way. */
TlColor color_at(TlRowCanvas *pane, double x, double y);

/* Writes the folder "trace", 1 ms long, of which every number is known:
 *
 *   CPU 0  0 us: bash 10 runs; 100: forks 11; 200: sleeps; 400: worker 20 runs; 1000: sleeps
 *   CPU 1  200: 11 runs; 300: execs open-write; 350 to 500: write() = 42, which wakes 20 at 380;
 *          700: exits; 800: leaves the CPU
 */
void write_story(void);
enum { US = 1000 };
