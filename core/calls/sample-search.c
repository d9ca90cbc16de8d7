#include "calls/sample-search.h"

#include "calls/chains.h"
#include "calls/sampled-events.h"
#include "query/scan.h"

typedef struct {
    const TlTrace *trace;
    const TlCode *code;
    const guint8 *classes;
    TlFunctions *functions;
    GArray *frames, *found;
} Search;

static gboolean is_wanted(const TlCode *code, const TlFunction *frame)
{
    if (frame->object != code->object)
        return FALSE;
    if (!code->by_line)
        return frame->name == code->function;
    for (guint i = tl_function_count_lines_within(frame, code->within); i-- > 0;) {
        const TlSourceLine *line = &frame->source_lines[i];
        if (line->file == code->file && line->line == code->line &&
            (line->line || line->function == code->function))
            return TRUE;
    }
    return FALSE;
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    const Search *search = data;
    guint32 thread = tl_event_thread(search->trace, event), process = search->code->process;
    if (!search->classes[event->class_id] ||
        (process && tl_trace_thread(search->trace, thread)->process != process))
        return TRUE;
    tl_chain_of_sample(search->trace, search->functions, event, payload, search->frames);
    const GArray *functions = tl_functions_list(search->functions);
    TL_FOREACH (guint32, frame, search->frames)
        if (is_wanted(search->code, TL_AT(functions, TlFunction, *frame))) {
            TL_APPEND(search->found, TlSample, .position = position, .time = event->time,
                      .thread = thread, .lane = event->lane);
            break;
        }
    return TRUE;
}

GArray *tl_samples_in(const TlTrace *trace, const TlQuery *query, const char *event,
                      const TlCode *code, GCancellable *cancellable)
{
    g_autoptr(TlFunctions) functions = code->by_line
                                           ? tl_functions_new_by_line(trace, query->symbols)
                                           : tl_functions_new(trace, query->symbols);
    g_autofree guint8 *classes = tl_sampled_classes(trace, event);
    g_autoptr(GArray) frames = TL_ARRAY_NEW(guint32);
    Search search = {.trace = trace,
                     .code = code,
                     .classes = classes,
                     .functions = functions,
                     .frames = frames,
                     .found = TL_ARRAY_NEW(TlSample)};
    tl_query_visit(query, trace, see_event, &search, cancellable);
    return search.found;
}
