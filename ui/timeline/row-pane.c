#include "timeline/row-pane.h"

#include "report/advice.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { HINT_MARGIN = 12 };

struct _TlRowPane {
    AdwBin parent_instance;
    TlPaneKind kind;
    GtkOverlay *overlay;
    TlRowCanvas *canvas;
    GtkWidget *hint;
    GMenu *context_menu;
};

G_DEFINE_FINAL_TYPE(TlRowPane, tl_row_pane, ADW_TYPE_BIN)

static void explain_emptiness(TlRowPane *self)
{
    const TlTrace *trace = tl_canvas_get_trace(TL_CANVAS(self->canvas));
    g_autofree char *advice = trace->threads->len > TL_FIRST_TASK
                                  ? NULL
                                  : tl_advice_for_missing(trace, TL_ROLE_BIT(TL_ROLE_SWITCH));
    gtk_label_set_text(GTK_LABEL(self->hint),
                       advice ? advice : _("No thread in this range passes the row filter."));
    gtk_widget_set_margin_start(self->hint,
                                tl_canvas_get_gutter(TL_CANVAS(self->canvas)) + HINT_MARGIN);
}

static void on_rows_changed(TlRowPane *self)
{
    const TlRows *rows = tl_row_canvas_get_rows(self->canvas);
    gboolean needs_hint = rows && tl_rows_count(rows) == 0 && self->kind == TL_PANE_THREADS;
    gtk_widget_set_visible(self->hint, needs_hint);
    if (needs_hint)
        explain_emptiness(self);
    if (self->kind == TL_PANE_PINNED)
        gtk_widget_set_visible(GTK_WIDGET(self), rows && tl_rows_count(rows) > 0);
}

void tl_row_pane_set_up(TlRowPane *self, TlSession *session, TlPaneKind kind)
{
    static const struct {
        const char *id, *name;
    } names[] = {
        [TL_PANE_LANES] = {.id = "cpus", .name = N_("CPUs over time")},
        [TL_PANE_PINNED] = {.id = "pinned", .name = N_("Pinned threads over time")},
        [TL_PANE_THREADS] = {.id = "threads", .name = N_("Threads over time")},
    };
    self->kind = kind;
    g_object_set(self->canvas, "name", names[kind].id, "kind", kind, "session", session, NULL);
    tl_widget_set_name(GTK_WIDGET(self->canvas), _(names[kind].name));
}

TlRowCanvas *tl_row_pane_get_canvas(TlRowPane *self)
{
    return self->canvas;
}

static void tl_row_pane_class_init(TlRowPaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(TL_TYPE_ROW_CANVAS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/timeline/row-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, TlRowPane, overlay);
    gtk_widget_class_bind_template_child(widget_class, TlRowPane, canvas);
    gtk_widget_class_bind_template_child(widget_class, TlRowPane, hint);
    gtk_widget_class_bind_template_child(widget_class, TlRowPane, context_menu);
    gtk_widget_class_bind_template_callback(widget_class, on_rows_changed);
}

static void tl_row_pane_init(TlRowPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkWidget *scrollbar = tl_scrollbar_new(tl_row_canvas_get_scroll(self->canvas));
    gtk_widget_set_halign(scrollbar, GTK_ALIGN_END);
    gtk_overlay_add_overlay(self->overlay, scrollbar);
    tl_widget_add_context_menu(GTK_WIDGET(self->canvas), g_object_ref(self->context_menu));
}
