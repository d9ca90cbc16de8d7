#include "calls/outermost.h"

typedef struct {
    const TlCalls *calls;
    const guint8 *wanted; /* by function */
    TlRange range;
    TlSpanVisitor visit;
    gpointer data;
    guint recursion;
    gboolean is_stopped;
} Search;

static gboolean is_named(const TlFunction *function, const char *name)
{
    if (!g_str_has_prefix(function->name, name))
        return FALSE;
    char following = function->name[strlen(name)];
    return following == '\0' || following == '(';
}

static void enter(const TlSpan *call, gpointer data)
{
    Search *search = data;
    search->recursion += search->wanted[tl_call_function_index(search->calls, call)];
}

static void leave(const TlSpan *call, gpointer data)
{
    Search *search = data;
    if (search->wanted[tl_call_function_index(search->calls, call)] && --search->recursion == 0 &&
        tl_span_touches(call, search->range) && !search->is_stopped)
        search->is_stopped = !search->visit(call, search->data);
}

void tl_calls_visit_outermost(const TlCalls *calls, const TlTrace *trace, const char *function,
                              TlRange range, TlSpanVisitor visit, gpointer data,
                              GCancellable *cancellable)
{
    g_autofree guint8 *wanted = g_new0(guint8, calls->functions->len);
    gboolean is_called = FALSE;
    for (guint i = 0; i < calls->functions->len; i++) {
        wanted[i] = is_named(TL_AT(calls->functions, TlFunction, i), function);
        is_called |= wanted[i];
    }
    Search search = {
        .calls = calls, .wanted = wanted, .range = range, .visit = visit, .data = data};
    TlCallVisitor visitor = {.enter = enter, .leave = leave, .data = &search};
    for (guint32 thread = TL_FIRST_TASK;
         is_called && !search.is_stopped && thread < trace->threads->len; thread++) {
        tl_calls_replay(calls, thread, range, &visitor, cancellable);
        tl_calls_replay(calls, tl_kernel_stack(trace, thread), range, &visitor, cancellable);
    }
}

char *tl_calls_outermost_key(const TlCalls *calls, const char *function)
{
    GString *key = g_string_new(calls->frames_key);
    g_string_append(key, "sites");
    for (guint site = 0; site < calls->frames->sites->len; site++)
        if (is_named(TL_AT(calls->functions, TlFunction, calls->function_of_site[site]), function))
            g_string_append_printf(key, " %u", site);
    return g_string_free(key, FALSE);
}
