#include "timeline/row-pane.h"

#include "paint/pane.h"
#include "report/advice.h"
#include "session/navigate.h"
#include "timeline/gestures.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MAX_ASKED_ROWS = 8, ROWS_ABOVE_BUSIEST = 2 };

static int scroll_of(const TlRowPane *pane)
{
    return (int)gtk_adjustment_get_value(pane->scroll);
}

static int row_at(const TlRowPane *pane, double y)
{
    if (!pane->rows || y < 0)
        return -1;
    guint row = tl_rows_index_at(pane->rows, (int)y + scroll_of(pane));
    return row < tl_rows_count(pane->rows) ? (int)row : -1;
}

static int selected_row(const TlRowPane *pane)
{
    TlFocus focus = tl_selection_get_focus(pane->canvas->session->selection);
    if (!pane->rows)
        return -1;
    return pane->kind == TL_PANE_LANES ? tl_rows_find_lane(pane->rows, (guint32)focus.lane)
                                       : tl_rows_find_thread(pane->rows, focus.thread);
}

static TlRowHit hit_row(const TlRowPane *pane, int row, gint64 time)
{
    TlRowPoint point =
        tl_rows_point(pane->rows, (guint)row, tl_session_get_trace(pane->canvas->session), time);
    return tl_row_hit(&point);
}

static gboolean prepare(gpointer owner, TlScene *scene)
{
    TlRowPane *pane = owner;
    if (pane->rows)
        tl_scene_set_rows(scene, pane->rows);
    scene->scroll = scroll_of(pane);
    return pane->rows != NULL;
}

static void overlay(gpointer owner, cairo_t *cr, const TlScene *scene)
{
    TlRowPane *pane = owner;
    tl_draw_selection(cr, scene, scene->height);
    TlFocus focus = tl_selection_get_focus(pane->canvas->session->selection);
    int row = selected_row(pane);
    TlStateSpan span;
    if (row < 0 || (pane->kind == TL_PANE_LANES) != (focus.lane >= 0) ||
        !tl_focus_span(scene->trace, focus, &span))
        return;
    int left = (int)tl_scene_x(scene, span.when.begin),
        right = (int)tl_scene_x(scene, span.when.end);
    tl_scene_clip_to_axis(cr, scene, scene->height);
    tl_set_color(cr, scene->palette->text, 1);
    cairo_set_line_width(cr, 1);
    cairo_rectangle(cr, left - 0.5, tl_scene_row_top(scene, (guint)row) + 0.5, right - left + 2,
                    tl_rows_height(scene->rows, (guint)row) - 1);
    cairo_stroke(cr);
}

static void configure_scroll(TlRowPane *pane, double value)
{
    double page = gtk_widget_get_height(pane->canvas->widget);
    double total = pane->rows ? tl_rows_total_height(pane->rows) : 0;
    gtk_adjustment_configure(pane->scroll, value, 0, MAX(total, page), TL_THREAD_ROW_HEIGHT, page,
                             page);
}

static void on_resize(TlRowPane *pane)
{
    configure_scroll(pane, scroll_of(pane));
}

static void reveal_selected(TlRowPane *pane)
{
    int row = selected_row(pane), page = gtk_widget_get_height(pane->canvas->widget);
    const TlSession *session = pane->canvas->session;
    pane->owes_reveal = row < 0;
    /* A thread is pinned to be compared with others, which must then stay in view. */
    if (row < 0 || (pane->clicking && (int)tl_rows_group_end(pane->rows, (guint)row) > row + 1) ||
        (pane->kind == TL_PANE_THREADS && !gtk_widget_is_focus(pane->canvas->widget) &&
         tl_rows_is_pinned(session, tl_selection_get_focus(session->selection).thread)))
        return;
    int height = tl_rows_height(pane->rows, (guint)row), top = tl_rows_top(pane->rows, (guint)row),
        rows_above = page / height / 2;
    if (top + 2 * height < scroll_of(pane) || top > scroll_of(pane) + page + height)
        gtk_adjustment_set_value(pane->scroll, top - rows_above * height);
    gtk_adjustment_clamp_page(pane->scroll, top,
                              tl_rows_top(pane->rows, tl_rows_group_end(pane->rows, (guint)row)));
}

/* Where to scroll in @rows, so that the selected row, or else one in view, stays where it is. */
static int scroll_to_keep_place(const TlRowPane *pane, const TlRows *rows)
{
    if (!pane->rows || !rows)
        return 0;
    int scroll = scroll_of(pane), first = (int)tl_rows_index_at(pane->rows, scroll);
    int bottom = scroll + gtk_widget_get_height(pane->canvas->widget);
    int end = (int)MIN(tl_rows_index_at(pane->rows, bottom) + 1, tl_rows_count(pane->rows));
    int selected = selected_row(pane);
    if (selected >= first && selected < end)
        first = selected;
    else if (scroll == 0)
        return 0;
    for (int row = first; row < end; row++) {
        const TlTimelineRow *seen = tl_rows_get(pane->rows, (guint)row);
        int place = tl_rows_find(rows, seen);
        if (place >= 0)
            return scroll + tl_rows_top(rows, (guint)place) - tl_rows_top(pane->rows, (guint)row);
    }
    return scroll;
}

static void explain_emptiness(TlRowPane *pane)
{
    const TlTrace *trace = tl_session_get_trace(pane->canvas->session);
    gboolean empty = pane->rows && pane->rows->rows->len == 0 && pane->kind == TL_PANE_THREADS;
    gtk_widget_set_visible(pane->empty_label, empty);
    if (!empty)
        return;
    g_autofree char *advice = trace->threads->len > TL_FIRST_TASK
                                  ? NULL
                                  : tl_advice_for_missing(trace, TL_ROLE_BIT(TL_ROLE_SWITCH));
    gtk_label_set_text(GTK_LABEL(pane->empty_label),
                       advice ? advice : _("No thread in this range passes the row filter."));
}

static void on_rows(gpointer owner, TlRows *rows, guint32 busiest)
{
    TlRowPane *pane = owner;
    /* What is new among the pinned rows is at their top. */
    int scroll = pane->kind == TL_PANE_PINNED ? 0 : scroll_to_keep_place(pane, rows);
    /* A tree begins with daemons that sleep; what was traced is mostly further down. */
    if (busiest && scroll == 0 && !tl_selection_get_focus(pane->canvas->session->selection).thread)
        scroll = tl_rows_top(
            rows, (guint)MAX(tl_rows_find_thread(rows, busiest) - ROWS_ABOVE_BUSIEST, 0));
    g_clear_pointer(&pane->rows, tl_rows_unref);
    pane->rows = rows ? tl_rows_ref(rows) : NULL;
    if (pane->kind == TL_PANE_PINNED)
        gtk_widget_set_visible(pane->widget, rows && rows->rows->len > 0);
    if (rows && pane->kind != TL_PANE_THREADS)
        gtk_drawing_area_set_content_height(
            GTK_DRAWING_AREA(pane->canvas->widget),
            MAX(tl_rows_top(rows, MIN(tl_rows_count(rows), MAX_ASKED_ROWS)), TL_LANE_ROW_HEIGHT));
    configure_scroll(pane, scroll);
    if (pane->owes_reveal)
        reveal_selected(pane);
    explain_emptiness(pane);
    tl_canvas_repaint(pane->canvas);
}

static char *describe(const TlSession *session, TlFocus focus)
{
    g_auto(TlFacts) facts =
        tl_facts_new(tl_session_get_trace(session), tl_look_get_clock(session->look));
    tl_facts_add_state(&facts, focus);
    if (facts.list->len == 0 && focus.thread)
        tl_facts_add_thread(&facts, focus.thread);
    return tl_facts_to_text(&facts);
}

static char *describe_row(const TlRowPane *pane, int row, gint64 time)
{
    const TlSession *session = pane->canvas->session;
    TlRowPoint point = tl_rows_point(pane->rows, (guint)row, tl_session_get_trace(session), time);
    g_auto(TlFacts) facts =
        tl_facts_new(tl_session_get_trace(session), tl_look_get_clock(session->look));
    if (point.row->class->describe)
        point.row->class->describe(&point, &facts);
    return tl_facts_to_text(&facts);
}

static void on_focus_changed(TlRowPane *pane)
{
    if (!tl_session_get_trace(pane->canvas->session))
        return;
    reveal_selected(pane);
    g_autofree char *text =
        describe(pane->canvas->session, tl_selection_get_focus(pane->canvas->session->selection));
    gtk_accessible_update_property(GTK_ACCESSIBLE(pane->canvas->widget),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static gboolean on_tooltip(TlRowPane *pane, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    int row = by_keyboard ? -1 : row_at(pane, y);
    if (row < 0)
        return FALSE;
    gint64 time = x < TL_GUTTER ? TL_UNKNOWN : tl_canvas_time(pane->canvas, x);
    g_autofree char *text = describe_row(pane, row, time);
    gtk_tooltip_set_text(tooltip, text);
    int top = tl_rows_top(pane->rows, (guint)row), height = tl_rows_height(pane->rows, (guint)row);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 8, top - scroll_of(pane), 16, height});
    return *text != '\0';
}

static void fold_row(TlRowPane *pane, int row)
{
    if (row >= 0 && tl_rows_get(pane->rows, (guint)row)->descendants)
        tl_rows_toggle_fold(pane->canvas->session, tl_rows_get(pane->rows, (guint)row)->thread);
}

static void on_click(gpointer owner, double x, double y, int n_press)
{
    TlRowPane *pane = owner;
    TlSession *session = pane->canvas->session;
    int row = row_at(pane, y);
    gint64 time = x >= TL_GUTTER ? tl_canvas_time(pane->canvas, x)
                                 : tl_selection_get_focus(session->selection).time;
    if (!tl_range_contains(tl_viewport_get_range(session->viewport), time))
        time = TL_UNKNOWN;
    if (row < 0) {
        tl_selection_set_focus(session->selection, (TlFocus){time, TL_NOBODY, -1, TL_NO_EVENT});
        return;
    }
    const TlTimelineRow *clicked = tl_rows_get(pane->rows, (guint)row);
    if (n_press > 0 && clicked->descendants &&
        (x < tl_pane_indent(pane->rows->font, clicked) || (x < TL_GUTTER && n_press == 2))) {
        fold_row(pane, row);
        return;
    }
    TlRowHit hit = hit_row(pane, row, time);
    pane->clicking = TRUE;
    tl_selection_set_focus(session->selection, hit.focus);
    pane->clicking = FALSE;
    if (n_press == 2 && tl_range_length(hit.when) > 0)
        tl_selection_set_range(session->selection, hit.when);
    else if (n_press == 2)
        tl_navigate_select_state(session, 0);
}

static void move_rows(TlRowPane *pane, int by)
{
    TlSession *session = pane->canvas->session;
    int last = (int)pane->rows->rows->len - 1, row = selected_row(pane);
    if (row < 0)
        row = row_at(pane, 0) - (ABS(by) == 1 ? by : 0);
    int target = CLAMP(row + by, 0, last);
    /* The rows of a flame chart go with their thread, and a lock's are passed over. */
    if (by > 0 && row >= 0 && target < (int)tl_rows_group_end(pane->rows, (guint)row))
        target = MIN((int)tl_rows_group_end(pane->rows, (guint)row), last);
    while (target < last && tl_rows_get(pane->rows, (guint)target)->rank == TL_RANK_STANDALONE)
        target++;
    gint64 time = tl_selection_get_focus(session->selection).time;
    tl_selection_set_focus(session->selection,
                           hit_row(pane, target,
                                   tl_range_contains(tl_viewport_get_range(session->viewport), time)
                                       ? time
                                       : TL_UNKNOWN)
                               .focus);
}

static gboolean on_key(TlRowPane *pane, guint key, guint code, GdkModifierType modifiers)
{
    if (!pane->rows || pane->rows->rows->len == 0 || modifiers & GDK_ALT_MASK)
        return FALSE;
    int page = gtk_widget_get_height(pane->canvas->widget) / tl_rows_height(pane->rows, 0);
    int all = (int)pane->rows->rows->len;
    const struct {
        guint key;
        int rows;
    } moves[] = {{GDK_KEY_Up, -1},          {GDK_KEY_Down, 1},    {GDK_KEY_Page_Up, -page},
                 {GDK_KEY_Page_Down, page}, {GDK_KEY_Home, -all}, {GDK_KEY_End, all}};
    for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
        if (key == moves[i].key) {
            move_rows(pane, moves[i].rows);
            return TRUE;
        }
    if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        (modifiers & GDK_SHIFT_MASK ? tl_navigate_cpu : tl_navigate_states)(
            pane->canvas->session, key == GDK_KEY_Left ? -1 : 1);
    else if (key == GDK_KEY_space)
        fold_row(pane, selected_row(pane));
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        tl_navigate_select_state(pane->canvas->session, 0);
    else
        return FALSE;
    return TRUE;
}

static GMenu *context_menu_new(void)
{
    static const TlMenuItem items[] = {
        {N_("Zoom to Selection"), "win.fit-selection", "f"},
        {N_("Select This State"), "win.select-state", "Return"},
        {N_("Add Mark…"), "win.mark", "m"},
        {N_("Copy Time"), "win.copy-time"},
        {0},
        {N_("Go to Waker"), "win.waker", "bracketleft"},
        {N_("Go to Next Wakee"), "win.wakee", "bracketright"},
        {N_("Why Was It Waiting?"), "win.wait-chain", "y"},
        {N_("Find Events of This Thread"), "win.search-thread"},
        {0},
        {N_("Pin or Unpin Thread"), "win.pin", "p"},
        {N_("Only This Process and Descendants"), "win.only-process", "o"},
        {N_("All Processes"), "win.all-processes", "<Shift>o"},
    };
    return tl_menu_new(items, G_N_ELEMENTS(items));
}

static void clear_pane(gpointer data)
{
    g_clear_pointer(&((TlRowPane *)data)->rows, tl_rows_unref);
}

TlRowPane *tl_row_pane_new(TlSession *session, TlPaneKind kind)
{
    static const struct {
        const char *id, *name;
    } names[] = {
        [TL_PANE_LANES] = {"cpus", N_("CPUs over time")},
        [TL_PANE_PINNED] = {"pinned", N_("Pinned threads over time")},
        [TL_PANE_THREADS] = {"threads", N_("Threads over time")},
    };
    static const TlCanvasClass class = {
        .prepare = prepare,
        .render = tl_pane_render,
        .overlay = overlay,
    };
    TlRowPane *pane = g_malloc0(sizeof *pane);
    pane->kind = kind;
    pane->scroll = gtk_adjustment_new(0, 0, 0, 0, 0, 0);
    pane->canvas = tl_canvas_new(session, &class, pane, names[kind].id, _(names[kind].name));
    tl_canvas_repaint_on(pane->canvas, session->viewport, "notify::range");
    tl_canvas_repaint_on(pane->canvas, session->selection, "notify::focus");
    tl_canvas_repaint_on(pane->canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(pane->canvas, session->marks, "notify::notes");
    tl_canvas_repaint_on(pane->canvas, session->overlays, "notify::shown");
    tl_canvas_repaint_on(pane->canvas, session->selection, "notify::moment");
    tl_canvas_redraw_on(pane->canvas, session->selection, "notify::range");
    GtkWidget *area = pane->canvas->widget;
    g_object_set(area, "focusable", TRUE, "has-tooltip", TRUE, "content-height", 60, NULL);
    g_signal_connect_swapped(area, "resize", G_CALLBACK(on_resize), pane);
    g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_tooltip), pane);
    g_signal_connect_swapped(pane->scroll, "value-changed", G_CALLBACK(tl_canvas_repaint),
                             pane->canvas);
    tl_widget_listen(area, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key), pane);
    tl_gestures_add(pane->canvas, pane->scroll, on_click, pane);
    tl_widget_add_context_menu(area, context_menu_new());
    tl_row_source_add(area, session, kind, on_rows, pane);
    tl_widget_follow(area, session->selection, "notify::focus", G_CALLBACK(on_focus_changed), pane);

    GtkWidget *scrollbar = tl_scrollbar_new(pane->scroll);
    gtk_widget_set_halign(scrollbar, GTK_ALIGN_END);
    pane->empty_label = tl_paragraph_new(NULL, "hint");
    g_object_set(pane->empty_label, "margin-start", TL_GUTTER + 12, "margin-end", 24, "selectable",
                 TRUE, "valign", GTK_ALIGN_START, "visible", FALSE, NULL);
    pane->widget =
        g_object_new(GTK_TYPE_OVERLAY, "child", area, "overflow", GTK_OVERFLOW_HIDDEN, "visible",
                     kind != TL_PANE_PINNED, "vexpand", kind == TL_PANE_THREADS, NULL);
    gtk_widget_add_css_class(pane->widget, names[kind].id);
    gtk_overlay_add_overlay(GTK_OVERLAY(pane->widget), pane->empty_label);
    gtk_overlay_add_overlay(GTK_OVERLAY(pane->widget), scrollbar);
    tl_widget_own(pane->widget, session, pane, clear_pane);
    return pane;
}
