#include "views/histogram.h"

#include "paint/text.h"
#include "report/list.h"
#include "report/report.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum { MARGIN = 10, CAPTION = 24, AXIS = 20, MAX_BAR_WIDTH = 60, LEAST_WIDTH = 280 };

static gint64 number_at(const TlHistogram *histogram, guint row, const char *column)
{
    return tl_table_cells(histogram->table, row)[tl_table_find_column(histogram->table, column)]
        .number;
}

static double bar_width(const TlHistogram *histogram)
{
    double room = gtk_widget_get_width(histogram->widget) - 2 * MARGIN;
    return MIN(room / MAX(histogram->table->rows->len, 1), MAX_BAR_WIDTH);
}

static int bar_at(const TlHistogram *histogram, double x)
{
    int bar = histogram->table && x >= MARGIN ? (int)((x - MARGIN) / bar_width(histogram)) : -1;
    return bar >= 0 && (guint)bar < histogram->table->rows->len ? bar : -1;
}

/* The edges of the bars are powers of two, and the ticks are the powers of ten between them. */
static void draw_axis(cairo_t *cr, const TlHistogram *histogram, const TlPalette *palette, int y)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    guint n_bars = histogram->table->rows->len;
    double width = bar_width(histogram),
           first = log2((double)number_at(histogram, 0, "below_ns")) - 1;
    double taken = 0;
    tl_fill(cr, palette->line, 1, MARGIN, y, n_bars * width, 1);
    for (int power = 0; power < 3 * (int)G_N_ELEMENTS(units); power++) {
        double bars = power * log2(10) - first, x = floor(MARGIN + bars * width);
        if (bars < 0 || bars > n_bars)
            continue;
        g_autofree char *text = g_strdup_printf("%.0f %s", pow(10, power % 3), units[power / 3]);
        int text_width = tl_text_width(tl_font_standard(), text);
        double left = CLAMP(x - text_width / 2.0, 2,
                            gtk_widget_get_width(histogram->widget) - text_width - 2);
        tl_fill(cr, palette->dim_text, 1, x, y, 1, 4);
        if (left >= taken)
            taken = left +
                    tl_text_draw(cr, tl_font_standard(), palette->dim_text, text, left, y + 11,
                                 text_width) +
                    4;
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TlHistogram *histogram = data;
    const TlPalette *palette = tl_palette(tl_look_get_dark(histogram->session->look));
    tl_fill(cr, palette->background, 1, 0, 0, width, height);
    guint n_bars = histogram->table ? histogram->table->rows->len : 0;
    if (n_bars == 0)
        return;
    gint64 most = 0, all = 0;
    for (guint bar = 0; bar < n_bars; bar++) {
        most = MAX(most, number_at(histogram, bar, "count"));
        all += number_at(histogram, bar, "count");
    }
    g_autoptr(GString) caption = g_string_new(NULL);
    tl_append_cell(caption, TL_COLUMN_COUNT, (TlCell){.number = all});
    g_string_append(caption, _(" in all; logarithmic scales"));
    tl_text_draw(cr, tl_font_standard(), palette->dim_text, caption->str, MARGIN, CAPTION / 2.0,
                 width - MARGIN);
    double step = bar_width(histogram), room = MAX(height - CAPTION - AXIS, 1);
    for (guint bar = 0; bar < n_bars; bar++) {
        double tall =
            ceil(room * log1p((double)number_at(histogram, bar, "count")) / log1p((double)most));
        double left = floor(MARGIN + bar * step);
        tl_fill(cr, palette->accent, 0.85, left, height - AXIS - tall,
                floor(MARGIN + (bar + 1) * step) - left - 1, tall);
    }
    draw_axis(cr, histogram, palette, height - AXIS);
}

static gboolean on_tooltip(TlHistogram *histogram, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
    int bar = bar_at(histogram, x);
    if (bar < 0)
        return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < histogram->table->n_columns; i++) {
        const TlColumn *column = &histogram->table->columns[i];
        g_string_append_printf(text, "%s%s: ", i ? "\n" : "", _(column->title));
        tl_append_cell(text, column->type, tl_table_cells(histogram->table, (guint)bar)[i]);
    }
    gtk_tooltip_set_text(tooltip, text->str);
    return TRUE;
}

static void on_press(TlHistogram *histogram, int n_press, double x, double y)
{
    int bar = bar_at(histogram, x);
    if (bar >= 0)
        histogram->clicked(histogram->owner, tl_table_row(histogram->table, (guint)bar));
}

typedef struct {
    TlTrace *trace;
    TlQuery query;
    TlTable *table;
} Count;

static void count_delays(gpointer data, GCancellable *cancellable)
{
    Count *count = data;
    count->table =
        tl_report_run(tl_report_named("histogram"), count->trace, &count->query, cancellable, NULL);
}

static void show_count(gpointer owner, gpointer data)
{
    TlHistogram *histogram = owner;
    tl_histogram_empty(histogram);
    histogram->table = g_steal_pointer(&((Count *)data)->table);
}

static void clear_count(gpointer data)
{
    Count *count = data;
    g_clear_pointer(&count->table, tl_table_free);
    tl_query_clear(&count->query);
    tl_trace_unref(count->trace);
}

void tl_histogram_refresh(TlHistogram *histogram)
{
    static const TlJobClass class = {count_delays, show_count, clear_count};
    Count *count = g_new(Count, 1);
    *count = (Count){tl_trace_ref(tl_session_get_trace(histogram->session)),
                     tl_selection_query(histogram->session->selection)};
    tl_job_start(&histogram->job, &class, histogram, count);
}

static void clear_histogram(gpointer data)
{
    TlHistogram *histogram = data;
    tl_job_cancel(&histogram->job);
    g_clear_pointer(&histogram->table, tl_table_free);
}

void tl_histogram_empty(TlHistogram *histogram)
{
    clear_histogram(histogram);
    gtk_widget_queue_draw(histogram->widget);
}

TlHistogram *tl_histogram_new(TlSession *session, void (*clicked)(gpointer, const TlRow *),
                              gpointer owner)
{
    TlHistogram *histogram = g_malloc0(sizeof *histogram);
    GtkWidget *area =
        tl_picture_area_new(session, "histogram", _("Histogram of the delays"), draw, histogram);
    *histogram = (TlHistogram){area, NULL, session, clicked, owner};
    g_object_set(area, "width-request", LEAST_WIDTH, NULL);
    g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_tooltip), histogram);
    tl_widget_listen(area, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press), histogram);
    tl_widget_own(area, session, histogram, clear_histogram);
    return histogram;
}
