#include "views/source-pane.h"

#include "views/source-code.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlSourcePane {
    TlView parent_instance;
    GtkWidget *notice, *choose;
    GtkLabel *headline, *details;
    TlSourceCode *code; /* made on first use, since GtkSourceView is slow to start */
    GtkFileChooserNative *chooser;
    TlSourceLine line;
    GArray *costs; /* TlLineCost */
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlSourcePane, tl_source_pane, TL_TYPE_VIEW)

typedef struct {
    TlTrace *trace;
    TlSymbolPaths paths;
    char **folders;
    TlSourceLine line;
    TlSourceText source;
} Reading;

static void say(TlSourcePane *self, const char *headline, const char *details,
                gboolean offers_folder)
{
    g_autofree char *valid = g_utf8_make_valid(details, -1);
    gtk_label_set_text(self->headline, headline);
    gtk_label_set_text(self->details, valid);
    gtk_widget_set_visible(self->choose, offers_folder);
    gtk_widget_set_visible(self->notice, TRUE);
    if (self->code)
        gtk_widget_set_visible(GTK_WIDGET(self->code), FALSE);
}

static char *explain(const TlSourceText *source, int line)
{
    const char *path = source->tried->len ? source->tried->pdata[source->tried->len - 1] : "";
    switch (source->outcome) {
    case TL_SOURCE_UNREADABLE:
        return g_strdup_printf(_("%s is not a regular file that can be read."), path);
    case TL_SOURCE_BINARY:
        return g_strdup_printf(_("%s is not text."), path);
    case TL_SOURCE_TOO_LARGE:
        return g_strdup_printf(_("%s is too large."), path);
    case TL_SOURCE_TOO_SHORT:
        return g_strdup_printf(_("%s has no line %d, so it is not the version that was compiled."),
                               path, line);
    default: {
        GString *text = g_string_new(_("These paths were tried:"));
        for (guint i = 0; i < source->tried->len; i++)
            g_string_append_printf(text, "\n%s", (char *)source->tried->pdata[i]);
        return g_string_free(text, FALSE);
    }
    }
}

static void read_source(gpointer data, GCancellable *cancellable)
{
    Reading *reading = data;
    if (g_cancellable_is_cancelled(cancellable))
        return;
    g_autoptr(GPtrArray) candidates = tl_source_candidates(
        reading->trace, reading->paths, reading->line.file, (const char *const *)reading->folders);
    reading->source = tl_source_text_read(candidates, reading->line.line);
}

static void show_source(gpointer owner, gpointer data)
{
    TlSourcePane *self = owner;
    const TlSourceText *source = &((Reading *)data)->source;
    if (source->outcome != TL_SOURCE_FOUND) {
        g_autofree char *name = g_path_get_basename(self->line.file);
        g_autofree char *headline = g_strdup_printf(
            source->outcome == TL_SOURCE_MISSING ? _("%s was not found") : _("%s cannot be shown"),
            name);
        g_autofree char *details = explain(source, self->line.line);
        say(self, headline, details, TRUE);
        return;
    }
    if (!self->code) {
        self->code = g_object_new(TL_TYPE_SOURCE_CODE, NULL);
        gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->code));
    }
    gtk_widget_set_visible(self->notice, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->code), TRUE);
    tl_source_code_show(self->code, source, self->costs, self->line.line);
}

static void clear_reading(gpointer data)
{
    Reading *reading = data;
    tl_source_text_clear(&reading->source);
    g_strfreev(reading->folders);
    tl_trace_unref(reading->trace);
}

static void start_reading(TlSourcePane *self)
{
    static const TlJobClass class = {
        .work = read_source, .done = show_source, .clear = clear_reading};
    if (!self->line.line || !tl_view_get_trace(self))
        return;
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){
        .trace = tl_trace_ref(tl_view_get_trace(self)),
        .paths = tl_document_get_scope(tl_view_get_session(self)->document)->symbols,
        .folders = g_strdupv((char **)tl_look_get_source_folders(tl_view_get_session(self)->look)),
        .line = self->line};
    tl_job_start(&self->job, &class, self, reading);
}

static void say_no_line(TlSourcePane *self, const TlFunction *code, const TlSourceLine *line)
{
    const char *why = _("%s was built without -g, or its binary or debug file was not found.");
    if (code->is_kernel)
        why = _("%s is in the kernel, whose lines are not read.");
    else if (line->file)
        why = _("The compiler made this part of %s for no one line.");
    else if (!code->object)
        why = _("%s lies in no known binary.");
    g_autofree char *details = g_strdup_printf(why, line->function);
    say(self, _("No line information"), details, FALSE);
}

static const TlFunction *code_of(const TlProfile *profile, const TlLineTotals *line)
{
    return TL_AT(profile->functions, TlFunction, line->totals.function);
}

void tl_source_pane_show(TlSourcePane *self, const TlProfile *profile, const GArray *lines,
                         const TlLineTotals *line)
{
    tl_job_cancel(&self->job);
    self->line = line ? line->source : (TlSourceLine){0};
    if (!line) {
        say(self, "", "", FALSE);
        return;
    }
    if (!line->source.line) {
        say_no_line(self, code_of(profile, line), &line->source);
        return;
    }
    double whole = (double)MAX(tl_profile_node(profile, 0)->totals.inclusive.weight, 1);
    g_array_set_size(self->costs, 0);
    TL_FOREACH (TlLineTotals, each, lines)
        if (each->source.file == line->source.file &&
            each->totals.process == line->totals.process &&
            code_of(profile, each)->path == code_of(profile, line)->path)
            TL_APPEND(self->costs, TlLineCost, .line = each->source.line,
                      .self = (double)each->totals.self.weight / whole,
                      .inclusive = (double)each->totals.inclusive.weight / whole);
    start_reading(self);
}

static void on_folder_chosen(TlSourcePane *self, int response, GtkFileChooser *chooser)
{
    g_autoptr(GFile) folder =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    const char *path = folder ? g_file_peek_path(folder) : NULL;
    if (!path)
        return;
    tl_look_add_source_folder(tl_view_get_session(self)->look, path);
    start_reading(self);
}

static void choose_folder(TlSourcePane *self)
{
    g_clear_object(&self->chooser);
    self->chooser = gtk_file_chooser_native_new(
        _("Choose a Source Folder"), GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
        GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open"), _("_Cancel"));
    tl_view_follow(self, self->chooser, "response", G_CALLBACK(on_folder_chosen));
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void dispose(GObject *object)
{
    TlSourcePane *self = TL_SOURCE_PANE(object);
    tl_job_cancel(&self->job);
    g_clear_object(&self->chooser);
    G_OBJECT_CLASS(tl_source_pane_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TlSourcePane *self = TL_SOURCE_PANE(object);
    g_array_unref(self->costs);
    G_OBJECT_CLASS(tl_source_pane_parent_class)->finalize(object);
}

static void tl_source_pane_class_init(TlSourcePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("source-pane"));
    gtk_widget_class_bind_template_child(widget_class, TlSourcePane, notice);
    gtk_widget_class_bind_template_child(widget_class, TlSourcePane, headline);
    gtk_widget_class_bind_template_child(widget_class, TlSourcePane, details);
    gtk_widget_class_bind_template_child(widget_class, TlSourcePane, choose);
    gtk_widget_class_bind_template_callback(widget_class, choose_folder);
}

static void tl_source_pane_init(TlSourcePane *self)
{
    self->costs = TL_ARRAY_NEW(TlLineCost);
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_label_wrap_anywhere(GTK_WIDGET(self->headline));
    tl_label_wrap_anywhere(GTK_WIDGET(self->details));
}

TlSourcePane *tl_source_pane_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SOURCE_PANE, "session", session, NULL);
}
