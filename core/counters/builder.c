#include "counters/builder.h"

#include "base/error.h"
#include "query/scan.h"

#include <glib/gi18n.h>
#include <math.h>

G_STATIC_ASSERT(TL_COUNTER_KINDS <= 8 * sizeof(TlCounterKinds));

typedef struct {
    TlRange when;
    guint32 host;
    gint32 cpu;  /* or -1 for any */
    guint kinds; /* a bit for each kind whose events it may hide */
} Loss;

typedef struct {
    const char *name;
    TlCounterSubject subject;
    guint32 owner;
    gint64 end; /* it has no value from then on */
    gboolean is_known;
} Counter;

struct TlCounterBuilder {
    const TlTrace *trace;
    TlResultsWriter *results;
    TlCounterWriter *values;
    gint64 now;
    gboolean is_over_limit;

    GPtrArray *counters, *known;
    GHashTable *by_subject;
    gint64 *process_ends;

    GArray *losses;
    guint next_loss;
    gint64 *trusted_from; /* by host, and then by kind or CPU: see trust_slot() */
};

static guint hash_counter(gconstpointer data)
{
    const Counter *counter = data;
    const TlCounterSubject *subject = &counter->subject;
    return g_direct_hash(counter->name) + subject->process * 2654435761U +
           (guint)subject->pid * 8191 + (guint)subject->cpu * 31 + subject->host;
}

static gboolean counters_equal(gconstpointer first, gconstpointer second)
{
    const Counter *a = first, *b = second;
    return a->name == b->name && memcmp(&a->subject, &b->subject, sizeof a->subject) == 0;
}

/* A finding does not name its channel, but has the roles that the channel declares. */
static gboolean may_hide(const TlTrace *trace, const TlFinding *finding, const TlClass *class)
{
    gboolean is_programs = strchr(tl_class_short_name(class), ':') != NULL;
    TL_FOREACH (TlChannel, channel, trace->catalog->channels) {
        const char *domain = tl_catalog_recording(trace->catalog, channel->recording)->domain;
        if (channel->roles == finding->hidden_roles && channel->roles & TL_ROLE_BIT(class->role) &&
            (channel->roles == G_MAXUINT64 || (g_strcmp0(channel->name, class->channel) == 0 &&
                                               !(is_programs && g_str_equal(domain, "kernel")))))
            return TRUE;
    }
    return FALSE;
}

static guint kinds_hidden_by(const TlTrace *trace, const TlFinding *finding,
                             const TlCounterKinds *sources)
{
    guint kinds = 0;
    for (guint id = 0; id < trace->n_classes; id++)
        if (sources[id] & ~kinds && may_hide(trace, finding, tl_trace_class(trace, id)))
            kinds |= sources[id];
    return kinds;
}

static int compare_losses(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Loss *)a)->when.begin, ((const Loss *)b)->when.begin);
}

static GArray *find_losses(const TlTrace *trace, const TlCounterKinds *sources)
{
    GArray *losses = TL_ARRAY_NEW(Loss);
    TL_FOREACH (TlFinding, finding, trace->findings)
        if (finding->hidden_roles && finding->lane >= 0)
            TL_APPEND(losses, Loss, .when = finding->when,
                      .host = trace->catalog->lanes[finding->lane].host,
                      .cpu = tl_trace_cpu(trace, (guint32)finding->lane),
                      .kinds = kinds_hidden_by(trace, finding, sources));
    g_autoptr(GArray) silences = tl_losses_of(trace, 0);
    TL_FOREACH (TlLoss, silence, silences)
        TL_APPEND(losses, Loss, .when = silence->when, .host = silence->host, .cpu = -1,
                  .kinds = G_MAXUINT);
    g_array_sort(losses, compare_losses);
    return losses;
}

static gint64 *find_process_ends(const TlTrace *trace)
{
    gint64 *ends = g_new0(gint64, trace->processes->len);
    TL_FOREACH (TlThread, thread, trace->threads)
        ends[thread->process] =
            MAX(ends[thread->process], thread->end == TL_UNKNOWN ? TL_MAX_TIME : thread->end);
    ends[TL_NOBODY] = TL_MAX_TIME;
    return ends;
}

enum { TRUST_SLOTS = TL_COUNTER_KINDS + TL_MAX_CPU + 1 };

/* A CPU records its own idle states, whereas any CPU may record the other counters' changes. */
static gint64 *trust_slot(const TlCounterBuilder *builder, TlCounterSubject subject)
{
    gboolean by_cpu = subject.kind == TL_COUNTER_IDLE_STATE && subject.cpu >= 0;
    guint slot = by_cpu ? TL_COUNTER_KINDS + (guint)subject.cpu : subject.kind;
    return &builder->trusted_from[(gsize)subject.host * TRUST_SLOTS + slot];
}

TlCounterBuilder *tl_counter_builder_new(const TlAnalysisBuild *build,
                                         const TlCounterKinds *sources)
{
    const TlTrace *trace = build->trace;
    gsize n_slots = (gsize)trace->catalog->hosts->len * TRUST_SLOTS;
    TlCounterBuilder *builder = g_new(TlCounterBuilder, 1);
    *builder = (TlCounterBuilder){
        .trace = trace,
        .results = build->results,
        .values = tl_results_add_counters(build->results, "values"),
        .now = trace->start,
        .counters = g_ptr_array_new_with_free_func(g_free),
        .known = g_ptr_array_new(),
        .by_subject = g_hash_table_new(hash_counter, counters_equal),
        .process_ends = find_process_ends(trace),
        .losses = find_losses(trace, sources),
        .trusted_from = g_new(gint64, n_slots),
    };
    for (gsize i = 0; i < n_slots; i++)
        builder->trusted_from[i] = -TL_MAX_TIME;
    return builder;
}

static void store(TlCounterBuilder *builder, const Counter *counter, gint64 time, double value)
{
    tl_counter_writer_add(builder->values, counter->owner,
                          (TlCounterPoint){.time = time, .value = value});
}

static void distrust(TlCounterBuilder *builder, TlCounterSubject subject, const Loss *loss)
{
    gint64 *trusted_from = trust_slot(builder, subject);
    *trusted_from = MAX(*trusted_from, MAX(loss->when.end, loss->when.begin + 1));
}

static void apply_loss(TlCounterBuilder *builder, const Loss *loss)
{
    for (guint kind = 0; kind < TL_COUNTER_KINDS; kind++) {
        if (!(loss->kinds >> kind & 1))
            continue;
        TlCounterSubject subject = tl_counter_of_host(kind, loss->host);
        subject.cpu = loss->cpu;
        distrust(builder, subject, loss);
    }
    for (guint i = builder->known->len; loss->kinds && i-- > 0;) {
        Counter *counter = builder->known->pdata[i];
        if (tl_counter_builder_trusted_from(builder, counter->subject) <= loss->when.begin)
            continue;
        store(builder, counter, MIN(loss->when.begin, counter->end), NAN);
        counter->is_known = FALSE;
        g_ptr_array_remove_index_fast(builder->known, i);
    }
}

/* An event at the instant at which a loss begins is the last one before it. */
void tl_counter_builder_advance(TlCounterBuilder *builder, gint64 time)
{
    builder->now = MAX(builder->now, time);
    while (builder->next_loss < builder->losses->len &&
           TL_AT(builder->losses, Loss, builder->next_loss)->when.begin < builder->now)
        apply_loss(builder, TL_AT(builder->losses, Loss, builder->next_loss++));
}

gint64 tl_counter_builder_trusted_from(const TlCounterBuilder *builder, TlCounterSubject subject)
{
    return MAX(*trust_slot(builder, subject),
               *trust_slot(builder, tl_counter_of_host(subject.kind, subject.host)));
}

gint64 tl_counter_builder_process_end(const TlCounterBuilder *builder, guint32 process)
{
    return builder->process_ends[process];
}

static Counter *add_counter(TlCounterBuilder *builder, Counter wanted)
{
    if (builder->counters->len == TL_MAX_COUNTERS) {
        builder->is_over_limit = TRUE;
        return NULL;
    }
    Counter *counter = g_memdup2(&wanted, sizeof wanted);
    counter->owner = builder->counters->len;
    g_ptr_array_add(builder->counters, counter);
    g_hash_table_add(builder->by_subject, counter);
    return counter;
}

void tl_counter_builder_add(TlCounterBuilder *builder, const char *name, TlCounterSubject subject,
                            double value)
{
    Counter wanted = {.name = name ? name : tl_counter_kind_name(subject.kind),
                      .subject = subject,
                      .end = TL_MAX_TIME};
    /* Memory goes with its process. A program's own counter may describe something that stays. */
    if (subject.kind != TL_COUNTER_PROGRAM)
        wanted.end = builder->process_ends[subject.process];
    if (builder->now > wanted.end)
        return;
    Counter *counter = g_hash_table_lookup(builder->by_subject, &wanted);
    if (!counter)
        counter = add_counter(builder, wanted);
    if (!counter)
        return;
    store(builder, counter, builder->now, isfinite(value) ? value : NAN);
    if (builder->now < tl_counter_builder_trusted_from(builder, subject)) {
        store(builder, counter, builder->now, NAN); /* the next change may be among the lost */
    } else if (!counter->is_known) {
        counter->is_known = TRUE;
        g_ptr_array_add(builder->known, counter);
    }
}

static void store_subjects(TlCounterBuilder *builder)
{
    g_autoptr(GArray) subjects = TL_ARRAY_NEW(TlCounterSubject);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < builder->counters->len; i++) {
        const Counter *counter = builder->counters->pdata[i];
        if (counter->is_known && counter->end < builder->trace->end)
            store(builder, counter, counter->end, NAN);
        g_array_append_val(subjects, counter->subject);
        g_ptr_array_add(names, (gpointer)counter->name);
    }
    tl_results_add_table(builder->results, "subjects", subjects);
    tl_results_add_texts(builder->results, "names", names);
}

gboolean tl_counter_builder_finish(TlCounterBuilder *builder, GError **error)
{
    tl_counter_builder_advance(builder, builder->trace->end);
    store_subjects(builder);
    gboolean is_over_limit = builder->is_over_limit;
    g_hash_table_unref(builder->by_subject);
    g_ptr_array_unref(builder->known);
    g_ptr_array_unref(builder->counters);
    g_array_unref(builder->losses);
    g_free(builder->process_ends);
    g_free(builder->trusted_from);
    g_free(builder);
    return !is_over_limit || tl_fail(error, TL_ERROR_INPUT,
                                     _("the trace has more than %d counters"), TL_MAX_COUNTERS);
}

TlCounterSubject tl_counter_of_process(const TlTrace *trace, TlCounterKind kind, guint32 host,
                                       guint32 process)
{
    TlCounterSubject subject = tl_counter_of_host(kind, host);
    if (process >= TL_FIRST_TASK) {
        /* A thread whose process is unknown stands for it, as in the list of processes. */
        const TlProcess *known = tl_trace_process(trace, process);
        subject.process = process;
        subject.pid = known->pid >= 0 ? known->pid : tl_trace_thread(trace, known->leader)->tid;
    }
    return subject;
}

gboolean tl_counter_set_open(TlAnalysis *analysis, const TlTrace *trace)
{
    TlCounterSet *set = (TlCounterSet *)analysis;
    set->values = tl_results_counters(analysis->results, "values");
    set->subjects = tl_results_table(analysis->results, "subjects", sizeof(TlCounterSubject));
    set->names = tl_results_texts(analysis->results, "names");
    if (set->names->len != set->subjects->len || g_ptr_array_find(set->names, NULL, NULL))
        return FALSE;
    TL_FOREACH (TlCounterSubject, subject, set->subjects)
        if (subject->kind >= TL_COUNTER_KINDS || subject->host >= trace->catalog->hosts->len ||
            subject->process >= trace->processes->len)
            return FALSE;
    return TRUE;
}
