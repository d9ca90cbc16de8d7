#include "views/source-code.h"

#include "views/widgets.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

enum { HEAT_LEVELS = 5, MARGIN_PADDING = 6 };

struct _TlSourceCode {
    GtkBox parent_instance;
    GtkLabel *titles, *path;
    GtkTextView *view;
    GtkTextBuffer *text;
    GtkSourceGutterRendererText *margin;
    GtkTextTag *heat[HEAT_LEVELS], *selected;
    GArray *costs; /* TlLineCost for each line that is shown */
    int first_line, line, digits;
    guint scroller;
};

G_DEFINE_FINAL_TYPE(TlSourceCode, tl_source_code, GTK_TYPE_BOX)

static char *share_text(double share)
{
    return share <= 0 ? g_strdup("") : g_strdup_printf("%.2f", 100 * share);
}

/* The style scheme's own colour for a margin is too faint for figures. */
static void fill_margin(TlSourceCode *self, GtkSourceGutterLines *lines, guint index)
{
    TlLineCost cost =
        index < self->costs->len ? *TL_AT(self->costs, TlLineCost, index) : (TlLineCost){0};
    int line = self->first_line + (int)index;
    g_autofree char *own = share_text(cost.self);
    g_autofree char *inclusive = share_text(cost.inclusive);
    const char *look = line == self->line ? "weight='bold' background='#3584e4' foreground='white'"
                                          : "alpha='55%'";
    g_autofree char *markup =
        g_strdup_printf("<span foreground='#%06x'><b>%6s</b>  %7s  <span %s>%*d</span></span>",
                        tl_current_palette()->text, own, inclusive, look, self->digits, line);
    gtk_source_gutter_renderer_text_set_markup(self->margin, markup, -1);
}

/* The titles are in the margin's font, so that they stand over its columns. */
static void lay_out_margin(TlSourceCode *self, int last_line)
{
    self->digits = MAX(g_snprintf(NULL, 0, "%d", last_line), 4);
    g_autofree char *titles =
        /* Translators: titles of the margin's columns, of at most 6, 7 and 4 letters. */
        g_strdup_printf("%6s  %7s  %*s", _("Self %"), _("Incl. %"), self->digits, _("Line"));
    gtk_label_set_text(self->titles, titles);
    int width = 0;
    pango_layout_get_pixel_size(gtk_label_get_layout(self->titles), &width, NULL);
    gtk_widget_set_size_request(GTK_WIDGET(self->margin), width + 2 * MARGIN_PADDING, -1);
}

static GtkTextIter tag_line(TlSourceCode *self, GtkTextTag *tag, int line)
{
    GtkTextIter begin;
    gtk_text_buffer_get_iter_at_line(self->text, &begin, line - self->first_line);
    GtkTextIter end = begin;
    gtk_text_iter_forward_line(&end);
    gtk_text_buffer_apply_tag(self->text, tag, &begin, &end);
    return begin;
}

static void show_costs(TlSourceCode *self, const TlSourceText *source, const GArray *costs)
{
    g_array_set_size(g_array_set_size(self->costs, 0),
                     (guint)(source->last_line - source->first_line + 1));
    double most = 0;
    TL_FOREACH (TlLineCost, cost, costs)
        most = MAX(most, cost->self);
    TL_FOREACH (TlLineCost, cost, costs) {
        if (cost->line < source->first_line || cost->line > source->last_line)
            continue;
        *TL_AT(self->costs, TlLineCost, cost->line - source->first_line) = *cost;
        if (cost->self > 0)
            tag_line(self, self->heat[(int)(cost->self / most * (HEAT_LEVELS - 1))], cost->line);
    }
}

static void show_path(TlSourceCode *self, const TlSourceText *source, const char *path)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *title =
        source->is_whole
            ? g_strdup(name)
            : g_strdup_printf(_("%s, lines %d to %d"), name, source->first_line, source->last_line);
    g_object_set(self->path, "label", title, "tooltip-text", title, NULL);
}

/* C++'s own headers have no suffix, and many of its others end in ".h" or ".tcc". */
static GtkSourceLanguage *language_of(const char *path)
{
    GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default();
    if (strstr(path, "/c++/"))
        return gtk_source_language_manager_get_language(languages, "cpp");
    g_autofree char *name = g_filename_display_basename(path);
    return gtk_source_language_manager_guess_language(languages, name, NULL);
}

static gboolean is_laid_out(TlSourceCode *self)
{
    GtkTextIter line;
    int height = 0;
    gtk_text_buffer_get_start_iter(self->text, &line);
    do
        gtk_text_view_get_line_yrange(self->view, &line, NULL, &height);
    while (height > 0 && gtk_text_iter_forward_line(&line));
    return height > 0;
}

/* A text view measures its lines bit by bit, and its own scrolling stops at a stale place. */
static gboolean scroll_to_line(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    TlSourceCode *self = TL_SOURCE_CODE(widget);
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    GtkTextIter line;
    int top = 0, height = 0, page = gtk_widget_get_height(GTK_WIDGET(self->view));
    gtk_text_buffer_get_iter_at_line(self->text, &line, self->line - self->first_line);
    gtk_text_view_get_line_yrange(self->view, &line, &top, &height);
    gtk_adjustment_set_value(scroll, top - (page - height) / 2.0);
    gboolean has_arrived =
        page > 0 && is_laid_out(self) && gtk_adjustment_get_upper(scroll) >= top + height;
    if (gtk_widget_get_mapped(widget) && !has_arrived)
        return G_SOURCE_CONTINUE;
    self->scroller = 0;
    return G_SOURCE_REMOVE;
}

void tl_source_code_show(TlSourceCode *self, const TlSourceText *source, const GArray *costs,
                         int line)
{
    const char *path = source->tried->pdata[source->tried->len - 1];
    self->first_line = source->first_line;
    self->line = line;
    show_path(self, source, path);
    lay_out_margin(self, source->last_line);
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->text), language_of(path));
    gtk_text_buffer_set_text(self->text, source->text->str, (int)source->text->len);
    show_costs(self, source, costs);
    GtkTextIter selected = tag_line(self, self->selected, line);
    gtk_text_buffer_place_cursor(self->text, &selected);
    gtk_widget_queue_draw(GTK_WIDGET(self->margin));
    if (!self->scroller)
        self->scroller = gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_line, NULL, NULL);
}

static void follow_style(GtkSourceBuffer *text)
{
    const char *name =
        adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";
    GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default();
    gtk_source_buffer_set_style_scheme(text,
                                       gtk_source_style_scheme_manager_get_scheme(schemes, name));
}

static void tl_source_code_init(TlSourceCode *self)
{
    self->costs = TL_ARRAY_NEW(TlLineCost);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->text = gtk_text_view_get_buffer(self->view);
    g_object_set(self->text, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_style), self->text, G_CONNECT_SWAPPED);
    follow_style(GTK_SOURCE_BUFFER(self->text));
    for (int i = 0; i < HEAT_LEVELS; i++) {
        GdkRGBA orange = {1.0F, 0.47F, 0.0F, 0.08F + 0.05F * (float)i};
        self->heat[i] = gtk_text_buffer_create_tag(self->text, NULL, "paragraph-background-rgba",
                                                   &orange, NULL);
    }
    self->selected =
        gtk_text_buffer_create_tag(self->text, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
    self->margin = g_object_new(GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xpad", MARGIN_PADDING, NULL);
    g_signal_connect_object(self->margin, "query-data", G_CALLBACK(fill_margin), self,
                            G_CONNECT_SWAPPED);
    gtk_source_gutter_insert(
        gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self->view), GTK_TEXT_WINDOW_LEFT),
        GTK_SOURCE_GUTTER_RENDERER(self->margin), 0);
}

static void finalize(GObject *object)
{
    g_array_unref(TL_SOURCE_CODE(object)->costs);
    G_OBJECT_CLASS(tl_source_code_parent_class)->finalize(object);
}

static void tl_source_code_class_init(TlSourceCodeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_source_init();
    g_type_ensure(GTK_SOURCE_TYPE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("source-code"));
    gtk_widget_class_bind_template_child(widget_class, TlSourceCode, titles);
    gtk_widget_class_bind_template_child(widget_class, TlSourceCode, path);
    gtk_widget_class_bind_template_child(widget_class, TlSourceCode, view);
}
