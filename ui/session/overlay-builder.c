#include "session/overlay-builder.h"

#include "paint/standing.h"
#include "report/advice.h"
#include "session/job.h"
#include "sync/locks.h"
#include "sync/sections.h"
#include "sync/wait-chain.h"

struct _TlOverlayBuilder {
    GObject parent_instance;
    TlDocument *document;
    TlMarks *marks;
    char *rules; /* the saved ones that the standing overlays were built with */
    TlRowSettings *rows;
    TlCriticalSection *section;
    TlOverlays *shown;
    GHashTable *jobs; /* a TlJob for each TlOverlayClass that was asked for */
};

G_DEFINE_FINAL_TYPE(TlOverlayBuilder, tl_overlay_builder, G_TYPE_OBJECT)

enum { PROP_SHOWN = 1, N_PROPS };
static GParamSpec *properties[N_PROPS];

typedef struct Request Request;
struct Request {
    const TlOverlayClass *class;
    TlOverlay *(*build)(Request *request, GCancellable *cancellable);
    TlQuery query;
    TlLockChoice locks;
    guint32 holders[2]; /* if given, the lock is one that either holds in the query's range */
    TlOverlay *result;
    TlTrace *trace;
    TlSectionRule section;
    const TlStandingOverlay *standing;
    TlNotes *notes;
    GError *error;
};

static TlOverlay *build_standing(Request *request, GCancellable *cancellable)
{
    TlOverlayRequest given = {.trace = request->trace,
                              .query = &request->query,
                              .notes = request->notes,
                              .cancellable = cancellable};
    return request->standing->build(&given, &request->error);
}

static TlOverlay *build_chart(Request *request, GCancellable *cancellable)
{
    g_autoptr(TlFunctions) functions = tl_functions_new(request->trace, request->query.symbols);
    TlCalls *calls = tl_calls_new(request->trace, functions, cancellable, NULL);
    return calls ? tl_call_overlay_new(calls) : NULL;
}

static TlOverlay *build_lock(Request *request, GCancellable *cancellable)
{
    g_autoptr(TlLocks) locks = tl_locks_get(request->trace, cancellable, NULL);
    if (!locks ||
        (request->holders[0] && !tl_locks_find_held(locks, request->holders, request->query.range,
                                                    request->locks.indexes)))
        return NULL;
    g_autoptr(TlSymbols) symbols = tl_symbols_new(request->trace, request->query.symbols);
    return tl_lock_overlay_new(locks, &request->locks, symbols);
}

static TlOverlay *build_sections(Request *request, GCancellable *cancellable)
{
    g_autoptr(TlSections) sections =
        tl_sections_get(request->trace, &request->section, cancellable, NULL);
    return sections ? tl_bands_of_sections(sections) : NULL;
}

static TlOverlay *build_chain(Request *request, GCancellable *cancellable)
{
    g_autoptr(TlWaitChain) chain = tl_wait_chain_get(request->trace, request->query.thread,
                                                     request->query.range, cancellable, NULL);
    return chain ? tl_bands_of_chain(chain) : NULL;
}

static void build(gpointer data, GCancellable *cancellable)
{
    Request *request = data;
    request->result = request->build(request, cancellable);
}

static void replace(TlOverlayBuilder *self, const TlOverlayClass *class, TlOverlay *overlay)
{
    TlOverlays *old = self->shown;
    if (overlay == tl_overlays_find(old, class))
        return;
    self->shown = tl_overlays_replace(old, class, overlay);
    tl_overlays_unref(old);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SHOWN]);
}

static void deliver(gpointer owner, gpointer data)
{
    TlOverlayBuilder *self = owner;
    Request *request = data;
    if (request->error && !g_error_matches(request->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        tl_document_warn(self->document, "%s", request->error->message);
    replace(self, request->class, request->result);
}

static void clear_request(gpointer data)
{
    Request *request = data;
    g_clear_pointer(&request->result, tl_overlay_unref);
    g_clear_pointer(&request->notes, tl_notes_free);
    g_clear_error(&request->error);
    tl_query_clear(&request->query);
    tl_trace_unref(request->trace);
}

static void free_job(gpointer job)
{
    tl_job_cancel(job);
    g_free(job);
}

static TlJob *job_of(TlOverlayBuilder *self, const TlOverlayClass *class)
{
    if (!g_hash_table_contains(self->jobs, class))
        g_hash_table_insert(self->jobs, (gpointer) class, g_new0(TlJob, 1));
    return g_hash_table_lookup(self->jobs, class);
}

/* Takes what @wanted holds, and adds the trace. */
static void start(TlOverlayBuilder *self, Request wanted)
{
    static const TlJobClass class = {.work = build, .done = deliver, .clear = clear_request};
    wanted.trace = tl_trace_ref(tl_document_get_trace(self->document));
    tl_job_start(job_of(self, wanted.class), &class, self, g_memdup2(&wanted, sizeof wanted));
}

void tl_overlay_builder_show(TlOverlayBuilder *self, TlOverlay *overlay)
{
    replace(self, overlay->class, overlay);
}

void tl_overlay_builder_hide(TlOverlayBuilder *self, const TlOverlayClass *class)
{
    tl_job_cancel(job_of(self, class));
    replace(self, class, NULL);
}

static void start_lock(TlOverlayBuilder *self, Request wanted)
{
    wanted.class = &tl_lock_overlay_class;
    wanted.build = build_lock;
    start(self, wanted);
}

void tl_overlay_builder_show_locks(TlOverlayBuilder *self, TlLockChoice locks)
{
    start_lock(self, (Request){.query = tl_document_query(self->document), .locks = locks});
}

void tl_overlay_builder_show_held_lock(TlOverlayBuilder *self, guint32 thread, guint32 other,
                                       TlRange when)
{
    TlQuery query = {.range = when, .symbols = tl_document_get_scope(self->document)->symbols};
    start_lock(self, (Request){.query = query, .locks.count = 1, .holders = {thread, other}});
}

void tl_overlay_builder_show_chain(TlOverlayBuilder *self, guint32 thread, TlRange range)
{
    start(self, (Request){.class = &tl_chain_overlay_class,
                          .build = build_chain,
                          .query = {.range = range, .thread = thread}});
}

TlOverlays *tl_overlay_builder_get_shown(TlOverlayBuilder *self)
{
    return self->shown;
}

static void find_sections(TlOverlayBuilder *self)
{
    Request wanted = {.class = &tl_section_overlay_class, .build = build_sections};
    if (tl_critical_section_get_rule(self->section, &wanted.section))
        start(self, wanted);
    else
        tl_overlay_builder_hide(self, &tl_section_overlay_class);
}

static void start_chart(TlOverlayBuilder *self)
{
    if (tl_row_settings_get_charts(self->rows) && tl_document_can_analyse(self->document) &&
        tl_document_get_trace(self->document)->roles & TL_FUNCTION_ROLES)
        start(self, (Request){.class = &tl_call_overlay_class,
                              .build = build_chart,
                              .query = tl_document_query(self->document)});
}

static void rebuild_chart(TlOverlayBuilder *self)
{
    tl_overlay_builder_hide(self, &tl_call_overlay_class);
    start_chart(self);
}

static char *list_rules(const TlNotes *notes)
{
    GString *all = g_string_new(NULL);
    TL_FOREACH (TlSavedText, rule, notes->rules)
        g_string_append_printf(all, "%s\n%s\n", rule->name, rule->text);
    return g_string_free(all, FALSE);
}

static void show_or_hide(TlOverlayBuilder *self, const TlStandingOverlay *standing)
{
    gboolean wanted = tl_document_can_analyse(self->document);
    if (wanted && standing->setting)
        g_object_get(self->rows, standing->setting, &wanted, NULL);
    if (wanted)
        start(self, (Request){.class = standing->class,
                              .build = build_standing,
                              .standing = standing,
                              .query = tl_document_query(self->document),
                              .notes = tl_notes_copy(tl_marks_get_notes(self->marks))});
    else
        tl_overlay_builder_hide(self, standing->class);
}

static void rebuild_standing(TlOverlayBuilder *self)
{
    g_free(self->rules);
    self->rules = list_rules(tl_marks_get_notes(self->marks));
    for (const TlStandingOverlay *const *each = tl_standing_overlays; *each; each++)
        show_or_hide(self, *each);
}

static void on_setting_changed(TlOverlayBuilder *self, const GParamSpec *setting)
{
    for (const TlStandingOverlay *const *each = tl_standing_overlays; *each; each++)
        if (g_strcmp0((*each)->setting, setting->name) == 0)
            show_or_hide(self, *each);
}

static void on_notes_changed(TlOverlayBuilder *self)
{
    g_autofree char *rules = list_rules(tl_marks_get_notes(self->marks));
    if (g_strcmp0(rules, self->rules) != 0)
        rebuild_standing(self);
}

/* The Locks and Waits tabs ask for their lock and wait chain again. */
static void build_missing(TlOverlayBuilder *self)
{
    if (!tl_overlays_find(self->shown, &tl_call_overlay_class))
        rebuild_chart(self);
    if (!tl_overlays_find(self->shown, &tl_section_overlay_class))
        find_sections(self);
    rebuild_standing(self);
}

/* What is shown stays until its successor is ready. */
static void on_grown(TlOverlayBuilder *self)
{
    start_chart(self);
    rebuild_standing(self);
}

static void drop_all(TlOverlayBuilder *self)
{
    g_hash_table_remove_all(self->jobs);
    g_clear_pointer(&self->shown, tl_overlays_unref);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SHOWN)
        g_value_set_pointer(value, TL_OVERLAY_BUILDER(object)->shown);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void finalize(GObject *object)
{
    TlOverlayBuilder *self = TL_OVERLAY_BUILDER(object);
    drop_all(self);
    g_hash_table_unref(self->jobs);
    g_object_unref(self->section);
    g_object_unref(self->rows);
    g_object_unref(self->marks);
    g_free(self->rules);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_overlay_builder_parent_class)->finalize(object);
}

static void tl_overlay_builder_class_init(TlOverlayBuilderClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->finalize = finalize;
    properties[PROP_SHOWN] =
        g_param_spec_pointer("shown", NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void tl_overlay_builder_init(TlOverlayBuilder *self)
{
    self->jobs = g_hash_table_new_full(NULL, NULL, NULL, free_job);
}

TlOverlayBuilder *tl_overlay_builder_new(TlDocument *document, TlAnalysisMonitor *analyses,
                                         TlMarks *marks, TlRowSettings *rows,
                                         TlCriticalSection *section)
{
    TlOverlayBuilder *self = g_object_new(TL_TYPE_OVERLAY_BUILDER, NULL);
    self->document = g_object_ref(document);
    self->marks = g_object_ref(marks);
    self->rows = g_object_ref(rows);
    self->section = g_object_ref(section);
    g_signal_connect_object(document, "unloading", G_CALLBACK(drop_all), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "loaded", G_CALLBACK(rebuild_chart), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "symbols-changed", G_CALLBACK(rebuild_chart), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "symbols-changed", G_CALLBACK(find_sections), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "grown", G_CALLBACK(on_grown), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(analyses, "retry", G_CALLBACK(build_missing), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "notify::charts", G_CALLBACK(rebuild_chart), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "notify", G_CALLBACK(on_setting_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(section, "changed", G_CALLBACK(find_sections), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "loaded", G_CALLBACK(rebuild_standing), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "symbols-changed", G_CALLBACK(rebuild_standing), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(marks, "notify::notes", G_CALLBACK(on_notes_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
