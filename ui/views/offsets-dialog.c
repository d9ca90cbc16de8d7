/* Asks how far to move each host in time, and loads the trace again. */
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlOffsetsDialog, tl_offsets_dialog, TL, OFFSETS_DIALOG, TlQuestion)

struct _TlOffsetsDialog {
    TlQuestion parent_instance;
    GPtrArray *prefixes; /* "HOST=" for each entry */
};

G_DEFINE_FINAL_TYPE(TlOffsetsDialog, tl_offsets_dialog, TL_TYPE_QUESTION)

/* What --offset calls a host: its name, or else the path of its first recording. */
static const char *offset_name(const TlCatalog *catalog, guint host)
{
    const char *name = tl_catalog_host(catalog, host)->name;
    gboolean unique = *name != '\0';
    for (guint other = 0; other < catalog->hosts->len; other++)
        unique &= other == host || !g_str_equal(tl_catalog_host(catalog, other)->name, name);
    TL_FOREACH (TlRecording, recording, catalog->recordings)
        if (!unique && recording->host == host)
            return recording->path;
    return name;
}

/* As --offset takes them; NULL if an entry is not a duration. */
static GStrv read_offsets(TlQuestion *question)
{
    const GPtrArray *prefixes = TL_OFFSETS_DIALOG(question)->prefixes;
    g_autoptr(GStrvBuilder) offsets = g_strv_builder_new();
    for (guint host = 0; host < prefixes->len; host++) {
        g_autofree char *text = tl_question_dup_answer(question, host);
        g_autofree char *offset = g_strconcat(prefixes->pdata[host], text, NULL);
        gint64 ns = 0;
        if (*text && !tl_duration_parse(text, 1, &ns))
            return NULL;
        if (ns != 0)
            g_strv_builder_add(offsets, offset);
    }
    return g_strv_builder_end(offsets);
}

static gboolean is_valid(TlQuestion *question)
{
    g_auto(GStrv) offsets = read_offsets(question);
    return offsets != NULL;
}

static void apply_offsets(TlQuestion *question)
{
    g_auto(GStrv) offsets = read_offsets(question);
    tl_document_set_offsets(tl_question_get_session(question)->document,
                            (const char *const *)offsets);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TL_OFFSETS_DIALOG(object)->prefixes);
    G_OBJECT_CLASS(tl_offsets_dialog_parent_class)->finalize(object);
}

static void tl_offsets_dialog_class_init(TlOffsetsDialogClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TL_QUESTION_CLASS(class)->verb = N_("_Apply");
    TL_QUESTION_CLASS(class)->is_valid = is_valid;
    TL_QUESTION_CLASS(class)->accept = apply_offsets;
}

static void tl_offsets_dialog_init(TlOffsetsDialog *self)
{
    self->prefixes = g_ptr_array_new_with_free_func(g_free);
}

void tl_ask_for_offsets(TlSession *session, GtkWidget *parent)
{
    const TlCatalog *catalog = tl_session_get_trace(session)->catalog;
    TlOffsetsDialog *self =
        tl_question_new(tl_offsets_dialog_get_type(), session, parent, _("Time Offsets"),
                        _("Move each host’s events by a duration such as 1.5ms or -200us."));
    for (guint host = 0; host < catalog->hosts->len; host++) {
        char *prefix = g_strconcat(offset_name(catalog, host), "=", NULL);
        g_ptr_array_add(self->prefixes, prefix);
        g_autofree char *name = g_utf8_make_valid(offset_name(catalog, host), -1);
        const char *present = "0";
        for (char *const *offset = tl_document_get_options(session->document)->offsets;
             offset && *offset; offset++)
            if (g_str_has_prefix(*offset, prefix))
                present = *offset + strlen(prefix);
        tl_question_add_entry(TL_QUESTION(self), name, TRUE, present);
    }
    tl_question_ask(TL_QUESTION(self));
}
