#include "views/histogram.h"

#include "paint/text.h"
#include "report/list.h"
#include "session/job.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MARGIN = 10,
    COUNT_AXIS = 38,
    CAPTION = 24,
    AXIS = 20,
    MAX_BAR_WIDTH = 60,
    LEAST_WIDTH = 280
};

struct _TlHistogram {
    GtkDrawingArea parent_instance;
    TlTable *table; /* or NULL */
    char *subject;  /* or NULL */
    TlJob job;
};

static guint bar_activated_signal;

G_DEFINE_FINAL_TYPE(TlHistogram, tl_histogram, GTK_TYPE_DRAWING_AREA)

static gint64 number_at(TlHistogram *self, guint row, const char *column)
{
    return tl_table_cell(self->table, row, column).number;
}

/* Where the first bar begins. */
static int plot_left(TlHistogram *self)
{
    return tl_font_scale(tl_widget_get_font(self), COUNT_AXIS);
}

static double bar_width(TlHistogram *self)
{
    double room = gtk_widget_get_width(GTK_WIDGET(self)) - plot_left(self) - MARGIN;
    return MIN(room / MAX(self->table->rows->len, 1), MAX_BAR_WIDTH);
}

static int bar_at(TlHistogram *self, double x)
{
    int bar =
        self->table && x >= plot_left(self) ? (int)((x - plot_left(self)) / bar_width(self)) : -1;
    return bar >= 0 && (guint)bar < self->table->rows->len ? bar : -1;
}

/* The edges of the bars are powers of two, and the ticks are the powers of ten between them. */
static void draw_time_axis(cairo_t *cr, TlHistogram *self, const TlPalette *palette, int y)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    guint n_bars = self->table->rows->len;
    double width = bar_width(self), first = log2((double)number_at(self, 0, "below_ns")) - 1;
    double taken = 0;
    tl_fill(cr, palette->line, 1, plot_left(self), y, n_bars * width, 1);
    for (int power = 0; power < 3 * (int)G_N_ELEMENTS(units); power++) {
        double bars = power * log2(10) - first, x = floor(plot_left(self) + bars * width);
        if (bars < 0 || bars > n_bars)
            continue;
        g_autofree char *text = g_strdup_printf("%.0f %s", pow(10, power % 3), units[power / 3]);
        int text_width = tl_text_width(tl_widget_get_font(self), text);
        double left =
            CLAMP(x - text_width / 2.0, 2, gtk_widget_get_width(GTK_WIDGET(self)) - text_width - 2);
        tl_fill(cr, palette->dim_text, 1, x, y, 1, 4);
        if (left >= taken)
            taken = left +
                    tl_text_draw(cr, tl_widget_get_font(self), palette->dim_text, text, left,
                                 y + tl_font_scale(tl_widget_get_font(self), 11), text_width) +
                    4;
    }
}

static double bar_height(double count, gint64 most, double room)
{
    return ceil(room * log1p(count) / log1p((double)most));
}

/* A line and a label at each power of ten that has room. */
static void draw_count_axis(cairo_t *cr, TlHistogram *self, const TlPalette *palette, gint64 most,
                            int bottom, double room)
{
    static const char *const prefixes[] = {"", "k", "M", "G"};
    const TlFont *font = tl_widget_get_font(self);
    double last = bottom + tl_font_scale(font, AXIS);
    for (int power = 0; power < 3 * (int)G_N_ELEMENTS(prefixes) && pow(10, power) <= (double)most;
         power++) {
        double y = bottom - bar_height(pow(10, power), most, room);
        if (last - y < tl_font_scale(font, 14))
            continue;
        last = y;
        g_autofree char *text = g_strdup_printf("%.0f%s", pow(10, power % 3), prefixes[power / 3]);
        int width = tl_text_width(font, text);
        tl_fill(cr, palette->line, 1, plot_left(self) - 3, y,
                self->table->rows->len * bar_width(self) + 3, 1);
        tl_text_draw(cr, font, palette->dim_text, text, plot_left(self) - 6 - width, y, width);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    TlHistogram *self = TL_HISTOGRAM(area);
    const TlPalette *palette = tl_current_palette();
    tl_fill(cr, palette->background, 1, 0, 0, width, height);
    guint n_bars = self->table ? self->table->rows->len : 0;
    if (n_bars == 0)
        return;
    gint64 most = 0, all = 0;
    for (guint bar = 0; bar < n_bars; bar++) {
        most = MAX(most, number_at(self, bar, "count"));
        all += number_at(self, bar, "count");
    }
    g_autofree char *count = tl_count_text((guint64)all);
    g_autofree char *caption =
        self->subject ? g_strdup_printf(_("%s × %s; logarithmic scales"), count, self->subject)
                      : g_strdup_printf(_("%s in all; logarithmic scales"), count);
    int top = tl_font_scale(tl_widget_get_font(self), CAPTION),
        bottom = height - tl_font_scale(tl_widget_get_font(self), AXIS);
    tl_text_draw(cr, tl_widget_get_font(self), palette->dim_text, caption, MARGIN, top / 2.0,
                 width - MARGIN);
    double step = bar_width(self), room = MAX(bottom - top, 1);
    draw_count_axis(cr, self, palette, most, bottom, room);
    for (guint bar = 0; bar < n_bars; bar++) {
        double tall = bar_height((double)number_at(self, bar, "count"), most, room);
        double left = floor(plot_left(self) + bar * step);
        tl_fill(cr, palette->accent, 0.85, left, bottom - tall,
                floor(plot_left(self) + (bar + 1) * step) - left - 1, tall);
    }
    draw_time_axis(cr, self, palette, bottom);
}

static gboolean on_tooltip(TlHistogram *self, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
    int bar = bar_at(self, x);
    if (bar < 0)
        return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < self->table->n_columns; i++) {
        const TlColumn *column = &self->table->columns[i];
        g_string_append_printf(text, "%s%s: ", i ? "\n" : "", _(column->title));
        tl_append_cell(text, column->type, tl_table_cells(self->table, (guint)bar)[i]);
    }
    gtk_tooltip_set_text(tooltip, text->str);
    return TRUE;
}

static void on_press(TlHistogram *self, int n_press, double x, double y)
{
    int bar = bar_at(self, x);
    if (bar < 0)
        return;
    /* A copy, since a handler may replace the table. */
    TlRow row = *tl_table_row(self->table, (guint)bar);
    g_signal_emit(self, bar_activated_signal, 0, &row);
}

typedef struct {
    const TlReport *report;
    TlTrace *trace;
    TlQuery query;
    char *subject;
    TlTable *table;
} Count;

static void run_report(gpointer data, GCancellable *cancellable)
{
    Count *count = data;
    count->table = tl_report_run(count->report, count->trace, &count->query, cancellable, NULL);
}

static void show_count(gpointer owner, gpointer data)
{
    TlHistogram *self = owner;
    Count *count = data;
    tl_histogram_clear(self);
    self->table = g_steal_pointer(&count->table);
    self->subject = g_steal_pointer(&count->subject);
}

static void clear_count(gpointer data)
{
    Count *count = data;
    g_clear_pointer(&count->table, tl_table_free);
    g_free(count->subject);
    tl_query_clear(&count->query);
    tl_trace_unref(count->trace);
}

void tl_histogram_count(TlHistogram *self, const char *report, const TlTrace *trace, TlQuery query,
                        const char *subject)
{
    static const TlJobClass class = {.work = run_report, .done = show_count, .clear = clear_count};
    Count *count = g_new(Count, 1);
    *count = (Count){.report = tl_report_named(report),
                     .trace = tl_trace_ref(trace),
                     .query = query,
                     .subject = g_strdup(subject)};
    tl_job_start(&self->job, &class, self, count);
}

void tl_histogram_clear(TlHistogram *self)
{
    tl_job_cancel(&self->job);
    g_clear_pointer(&self->table, tl_table_free);
    g_clear_pointer(&self->subject, g_free);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const TlTable *tl_histogram_get_table(TlHistogram *self)
{
    return self->table;
}

static void dispose(GObject *object)
{
    tl_histogram_clear(TL_HISTOGRAM(object));
    G_OBJECT_CLASS(tl_histogram_parent_class)->dispose(object);
}

static void tl_histogram_class_init(TlHistogramClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    bar_activated_signal = tl_signal_new(class, "bar-activated", G_TYPE_POINTER);
}

static void tl_histogram_init(TlHistogram *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_object_set(self, "name", "histogram", "has-tooltip", TRUE, "width-request", LEAST_WIDTH,
                 NULL);
    tl_widget_set_name(widget, _("Histogram of the durations"));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
    tl_widget_listen(widget, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press), self);
    tl_widget_redraw_with_style(widget);
}
