#include "session/gatherer.h"

#include "query/gathered.h"
#include "session/job.h"

struct _TlGatherer {
    GObject parent_instance;
    TlDocument *document;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlGatherer, tl_gatherer, G_TYPE_OBJECT)

/* A failure is not worth a message: the rows are drawn from the store. */
static void gather(gpointer trace, GCancellable *cancellable)
{
    tl_gathered_prepare(*(TlTrace **)trace, cancellable, NULL);
}

static void release_trace(gpointer trace)
{
    tl_trace_unref(*(TlTrace **)trace);
}

static void start(TlGatherer *self)
{
    static const TlJobClass class = {.work = gather, .clear = release_trace};
    if (!tl_document_is_complete(self->document))
        return;
    TlTrace *trace = tl_trace_ref(tl_document_get_trace(self->document));
    tl_job_start(&self->job, &class, self, g_memdup2(&trace, sizeof(TlTrace *)));
}

static void stop(TlGatherer *self)
{
    tl_job_cancel(&self->job);
}

static void finalize(GObject *object)
{
    TlGatherer *self = TL_GATHERER(object);
    stop(self);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_gatherer_parent_class)->finalize(object);
}

static void tl_gatherer_class_init(TlGathererClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tl_gatherer_init(TlGatherer *self)
{
}

TlGatherer *tl_gatherer_new(TlDocument *document, TlAnalysisMonitor *analyses)
{
    TlGatherer *self = g_object_new(TL_TYPE_GATHERER, NULL);
    self->document = g_object_ref(document);
    g_signal_connect_object(document, "loaded", G_CALLBACK(start), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "unloading", G_CALLBACK(stop), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(analyses, "retry", G_CALLBACK(start), self, G_CONNECT_SWAPPED);
    return self;
}
