#include "counters/plot.h"

#include "analysis/analysis.h"
#include "base/error.h"
#include "base/text.h"
#include "query/scan.h"

#include <glib/gi18n.h>

const TlParameter tl_parameter_plot = {
    .name = "plot",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("FIELD"),
    .help = N_("Make a counter of this field of the events that --filter chooses"),
};

static const TlParameter rule_filter = {.name = "filter", .type = TL_PARAMETER_FILTER};

typedef struct {
    const TlTrace *trace;
    const TlFilter *filter; /* or NULL */
    const char *name;
    const int *fields; /* by class: an index, or -1 */
    const guint8 *threads, *lanes;
    TlCounterBuilder *builder;
} Plot;

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    const Plot *plot = data;
    const TlTrace *trace = plot->trace;
    if (!plot->threads[tl_event_thread(trace, event)] || !plot->lanes[event->lane] ||
        (plot->filter && !tl_filter_matches(plot->filter, event, payload)))
        return TRUE;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    guint field = (guint)plot->fields[event->class_id];
    tl_counter_builder_advance(plot->builder, event->time);
    tl_counter_builder_add(
        plot->builder, plot->name,
        tl_counter_of_host(TL_COUNTER_PLOT, trace->catalog->lanes[event->lane].host),
        tl_field_number(&class->fields[field], tl_class_field(class, field, payload)));
    return TRUE;
}

static gboolean build_plot(const TlAnalysisBuild *build, GError **error)
{
    Plot plot = *(const Plot *)build->arguments;
    g_autofree guint8 *wanted = g_new(guint8, plot.trace->n_classes);
    g_autofree TlCounterKinds *sources = g_new(TlCounterKinds, plot.trace->n_classes);
    for (guint id = 0; id < plot.trace->n_classes; id++) {
        wanted[id] = plot.fields[id] >= 0;
        sources[id] = wanted[id] << TL_COUNTER_PLOT;
    }
    plot.builder = tl_counter_builder_new(build, sources);
    tl_scan(plot.trace, TL_MAX_TIME, wanted, see_event, &plot, build->cancellable);
    return tl_counter_builder_finish(plot.builder, error) &&
           (!plot.filter || tl_filter_check(plot.filter, NULL, error));
}

/* NULL if no class has the field. */
static int *find_fields(const TlTrace *trace, const TlFilter *filter, const char *name)
{
    g_autofree int *fields = g_new(int, trace->n_classes);
    gboolean found = FALSE;
    tl_name_kind(name, &name);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        int field = tl_class_find_field(class, name);
        gboolean fits = field >= 0 && tl_field_is_number(&class->fields[field]) &&
                        !class->sideband && (!filter || tl_filter_admits_class(filter, id));
        fields[id] = fits ? field : -1;
        found |= fits;
    }
    return found ? g_steal_pointer(&fields) : NULL;
}

/* A filter may name a time of day, which depends on the time zone. */
static char *key_of(const Plot *plot)
{
    g_autoptr(GChecksum) chosen = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(chosen, plot->threads, plot->trace->threads->len);
    g_checksum_update(chosen, plot->lanes, plot->trace->tracks->len);
    return g_strdup_printf("%s %s %zu %s %s", g_checksum_get_string(chosen),
                           tl_time_of_day_text(plot->trace->start).text, strlen(plot->name),
                           plot->name, plot->filter ? tl_filter_text(plot->filter) : "");
}

TlCounterSet *tl_plot_get(const TlTrace *trace, const TlQuery *query, const char *field,
                          GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "plot",
        .title = N_("Plotting a field"),
        .size = sizeof(TlCounterSet),
        .build = build_plot,
        .open = tl_counter_set_open,
    };
    const char *name = tl_intern(field, -1);
    g_autofree int *fields = find_fields(trace, query->filter, field);
    if (!fields) {
        tl_fail(error, TL_ERROR_USAGE, _("--plot: none of these events has a number called “%s”"),
                name);
        return NULL;
    }
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    g_autofree guint8 *lanes = tl_query_lanes(query, trace);
    Plot plot = {.trace = trace,
                 .filter = query->filter,
                 .name = name,
                 .fields = fields,
                 .threads = threads,
                 .lanes = lanes};
    g_autofree char *key = key_of(&plot);
    TlAnalysisVariant variant = {.key = key, .arguments = &plot};
    return tl_analysis_get(&class, trace, &variant, cancellable, error);
}

char *tl_plot_rule_new(const char *event, const char *field)
{
    g_autoptr(GString) filter = g_string_new("event == \"");
    tl_append_printable(filter, event, strlen(event), TRUE);
    g_string_append_c(filter, '"');
    g_autoptr(TlArguments) arguments = NULL;
    tl_arguments_set(&arguments, &rule_filter, filter->str);
    tl_arguments_set(&arguments, &tl_parameter_plot, field);
    return tl_arguments_to_text(arguments);
}

char *tl_plot_rule_parse(const char *rule, char **filter)
{
    g_autoptr(TlArguments) arguments = tl_arguments_from_text(rule);
    const char *field = tl_arguments_text(arguments, &tl_parameter_plot);
    if (field)
        *filter = g_strdup(tl_arguments_text(arguments, &rule_filter));
    return g_strdup(field);
}
