#include "session/marks.h"

#include "notes/placement.h"
#include "notes/storage.h"
#include "notes/version1.h"
#include "session/job.h"

#include <glib/gi18n.h>

struct _TlMarks {
    GObject parent_instance;
    TlDocument *document;
    TlNotes *all, *unsaved;
    gboolean loaded, failed;
    TlJob job, import, recovery;
};

G_DEFINE_FINAL_TYPE(TlMarks, tl_marks, G_TYPE_OBJECT)

enum { PROP_NOTES = 1, N_PROPS };
static GParamSpec *properties[N_PROPS];

enum { VIEW_FOUND, N_SIGNALS };
static guint signals[N_SIGNALS];

typedef struct {
    TlTrace *trace;
    TlNotes *changes; /* NULL to read only */
    gboolean restore_view;
    gboolean stored, found_version1;
    TlNotes *result;
    GError *error;
} Exchange;

typedef struct {
    TlTrace *trace;
    char *path;
    TlForeignNotesHandler on_foreign;
    gpointer data;
    TlImport *result;
    GError *error;
} Import;

const TlNotes *tl_marks_get_notes(TlMarks *self)
{
    return self->all;
}

gboolean tl_marks_is_loaded(TlMarks *self)
{
    return self->loaded;
}

gboolean tl_marks_is_busy(TlMarks *self)
{
    return tl_job_is_running(&self->job);
}

static void run_exchange(gpointer data, GCancellable *cancellable)
{
    Exchange *exchange = data;
    exchange->stored =
        exchange->changes && tl_notes_store(exchange->trace, exchange->changes, &exchange->error);
    exchange->result = tl_notes_load(exchange->trace, exchange->error ? NULL : &exchange->error);
}

static void empty_notes(TlNotes **notes)
{
    tl_notes_free(*notes);
    *notes = tl_notes_new();
}

static void finish_exchange(gpointer owner, gpointer data)
{
    TlMarks *self = owner;
    Exchange *exchange = data;
    gboolean failed_before = self->failed;
    self->loaded = TRUE;
    if (exchange->error && !failed_before)
        tl_document_warn(self->document,
                         exchange->changes && !exchange->stored ? _("Marks cannot be stored. %s")
                                                                : _("Marks cannot be read. %s"),
                         exchange->error->message);
    if (exchange->error || exchange->stored)
        self->failed = exchange->error != NULL;
    if (exchange->stored)
        empty_notes(&self->unsaved);
    tl_notes_free(self->all);
    self->all = g_steal_pointer(&exchange->result);
    tl_notes_apply(self->all, self->unsaved);
    if (exchange->restore_view)
        g_signal_emit(self, signals[VIEW_FOUND], 0, &self->all->view, FALSE);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_NOTES]);
}

static void clear_exchange(gpointer data)
{
    Exchange *exchange = data;
    tl_trace_unref(exchange->trace);
    g_clear_pointer(&exchange->changes, tl_notes_free);
    g_clear_pointer(&exchange->result, tl_notes_free);
    g_clear_error(&exchange->error);
}

static void start_exchange(TlMarks *self, gboolean store, gboolean restore_view)
{
    static const TlJobClass class = {.work = run_exchange,
                                     .done = finish_exchange,
                                     .clear = clear_exchange,
                                     .queue = TL_QUEUE_NOTES};
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.trace = tl_trace_ref(tl_document_get_trace(self->document)),
                           .changes = store ? tl_notes_copy(self->unsaved) : NULL,
                           .restore_view = restore_view};
    tl_job_start(&self->job, &class, self, exchange);
}

void tl_marks_reload(TlMarks *self)
{
    if (tl_document_is_complete(self->document) && !tl_job_is_running(&self->job))
        start_exchange(self, FALSE, FALSE);
}

static void run_recovery(gpointer data, GCancellable *cancellable)
{
    Exchange *exchange = data;
    exchange->found_version1 = tl_version1_search(exchange->trace, cancellable);
}

static void finish_recovery(gpointer owner, gpointer data)
{
    TlMarks *self = owner;
    const Exchange *exchange = data;
    if (exchange->found_version1)
        start_exchange(self, TRUE, exchange->restore_view && !tl_notes_has_view(self->all));
}

/* Reads the stored notes, and searches for those of version 1. */
static void on_loaded(TlMarks *self, gboolean directed)
{
    gboolean restore_view = !directed;
    static const TlJobClass class = {
        .work = run_recovery, .done = finish_recovery, .clear = clear_exchange};
    start_exchange(self, FALSE, restore_view);
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.trace = tl_trace_ref(tl_document_get_trace(self->document)),
                           .restore_view = restore_view};
    tl_job_start(&self->recovery, &class, self, exchange);
}

void tl_marks_change(TlMarks *self, const TlNotes *changes)
{
    tl_notes_apply(self->all, changes);
    tl_notes_add_changes(self->unsaved, changes);
    start_exchange(self, TRUE, FALSE);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_NOTES]);
}

void tl_marks_put(TlMarks *self, const TlMark *mark)
{
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_mark(changes, mark);
    tl_marks_change(self, changes);
}

void tl_marks_add_imported(TlMarks *self, const TlNotes *notes, guint outside)
{
    guint count = notes->marks->len;
    tl_marks_change(self, notes);
    g_signal_emit(self, signals[VIEW_FOUND], 0, &notes->view, TRUE);
    if (outside)
        tl_document_warn(self->document,
                         _("Loaded %u of %u marks. The rest lie outside this trace."), count,
                         count + outside);
    else
        tl_document_tell(self->document, ngettext("Loaded %u mark", "Loaded %u marks", count),
                         count);
}

static void run_import(gpointer data, GCancellable *cancellable)
{
    Import *import = data;
    import->result = tl_notes_import(import->path, import->trace, cancellable, &import->error);
}

static void finish_import(gpointer owner, gpointer data)
{
    TlMarks *self = owner;
    Import *import = data;
    const TlImport *result = import->result;
    if (!result) {
        tl_document_warn(self->document, "%s", import->error->message);
        return;
    }
    if (!result->foreign ||
        result->own->marks->len + result->own->filters->len + result->own->rules->len > 0)
        tl_marks_add_imported(owner, result->own, result->own_outside);
    if (result->foreign)
        import->on_foreign(import->data, g_steal_pointer(&import->result));
}

static void clear_import(gpointer data)
{
    Import *import = data;
    tl_trace_unref(import->trace);
    g_free(import->path);
    g_clear_pointer(&import->result, tl_import_free);
    g_clear_error(&import->error);
}

void tl_marks_import(TlMarks *self, const char *path, TlForeignNotesHandler on_foreign,
                     gpointer data)
{
    static const TlJobClass class = {
        .work = run_import, .done = finish_import, .clear = clear_import};
    Import *import = g_new(Import, 1);
    *import = (Import){.trace = tl_trace_ref(tl_document_get_trace(self->document)),
                       .path = g_strdup(path),
                       .on_foreign = on_foreign,
                       .data = data};
    tl_job_start(&self->import, &class, self, import);
}

void tl_marks_put_rule(TlMarks *self, const char *name, const char *text)
{
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_text(changes, TL_SAVED_RULE, name, text);
    tl_marks_change(self, changes);
}

void tl_marks_store_view(TlMarks *self, const TlLastView *view)
{
    tl_notes_put_view(self->unsaved, view);
    start_exchange(self, TRUE, FALSE);
}

static void cancel_jobs(TlMarks *self)
{
    tl_job_cancel(&self->job);
    tl_job_cancel(&self->import);
    tl_job_cancel(&self->recovery);
}

static void follow_trace(TlMarks *self)
{
    if (tl_document_get_trace(self->document))
        return;
    /* Changes are stored all the same: a cancelled job still runs. */
    cancel_jobs(self);
    self->loaded = self->failed = FALSE;
    empty_notes(&self->all);
    empty_notes(&self->unsaved);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_NOTES]);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlMarks *self = TL_MARKS(object);
    switch (id) {
    case PROP_NOTES:
        g_value_set_pointer(value, self->all);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void dispose(GObject *object)
{
    TlMarks *self = TL_MARKS(object);
    cancel_jobs(self);
    G_OBJECT_CLASS(tl_marks_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TlMarks *self = TL_MARKS(object);
    tl_notes_free(self->all);
    tl_notes_free(self->unsaved);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_marks_parent_class)->finalize(object);
}

static void tl_marks_class_init(TlMarksClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    properties[PROP_NOTES] = g_param_spec_pointer("notes", NULL, NULL, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    signals[VIEW_FOUND] =
        g_signal_new("view-found", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
}

static void tl_marks_init(TlMarks *self)
{
    self->all = tl_notes_new();
    self->unsaved = tl_notes_new();
}

TlMarks *tl_marks_new(TlDocument *document)
{
    TlMarks *self = g_object_new(TL_TYPE_MARKS, NULL);
    self->document = g_object_ref(document);
    tl_document_add_follower(document, self, G_CALLBACK(follow_trace));
    g_signal_connect_object(document, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    return self;
}
