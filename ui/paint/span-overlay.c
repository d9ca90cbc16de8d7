#include "paint/span-overlay.h"

#include "base/error.h"
#include "base/text.h"
#include "report/span-choice.h"
#include "spans/bindings.h"

typedef struct {
    TlOverlay overlay;
    GArray *sets; /* TlShownSpans */
} SpanOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    g_array_unref(((SpanOverlay *)overlay)->sets);
}

static const TlOverlayClass span_overlay_class = {.size = sizeof(SpanOverlay),
                                                  .clear = clear_overlay};

const GArray *tl_overlays_get_spans(const TlOverlays *overlays)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &span_overlay_class);
    return overlay ? ((const SpanOverlay *)overlay)->sets : NULL;
}

TlArguments *tl_saved_span_rule(const TlSavedText *rule)
{
    g_autoptr(TlArguments) arguments = rule->text ? tl_arguments_from_text(rule->text) : NULL;
    return tl_arguments_has(arguments, &tl_parameter_span_begin) ? g_steal_pointer(&arguments)
                                                                 : NULL;
}

static void clear_set(gpointer data)
{
    tl_span_set_free(((TlShownSpans *)data)->set);
}

/* A saved rule that does not suit the trace is left out; its table says why. */
static gboolean add_set(GArray *sets, const TlOverlayRequest *request, const char *title,
                        const TlArguments *arguments, GError **error)
{
    g_autoptr(GError) fault = NULL;
    TlSpanSet *set = tl_span_set_for_arguments(request->trace, arguments, request->query->symbols,
                                               request->cancellable, &fault);
    if (set)
        TL_APPEND(sets, TlShownSpans, .title = tl_intern_string(title), .set = set);
    if (set || (title && g_error_matches(fault, TL_ERROR, TL_ERROR_USAGE)))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static gboolean add_sets(GArray *sets, const TlOverlayRequest *request, GError **error)
{
    const TlArguments *given = request->query->arguments;
    if (tl_trace_may_have_spans(request->trace) && !add_set(sets, request, NULL, NULL, error))
        return FALSE;
    if (tl_arguments_has(given, &tl_parameter_span_begin) &&
        !add_set(sets, request, "--begin", given, error))
        return FALSE;
    for (guint i = 0; request->notes && i < request->notes->rules->len; i++) {
        const TlSavedText *rule = TL_AT(request->notes->rules, TlSavedText, i);
        g_autoptr(TlArguments) arguments = tl_saved_span_rule(rule);
        if (arguments && !add_set(sets, request, rule->name, arguments, error))
            return FALSE;
    }
    return TRUE;
}

static TlOverlay *build(const TlOverlayRequest *request, GError **error)
{
    g_autoptr(GArray) sets = TL_ARRAY_NEW(TlShownSpans);
    g_array_set_clear_func(sets, clear_set);
    if (!add_sets(sets, request, error) || sets->len == 0)
        return NULL;
    SpanOverlay *self = tl_overlay_new(&span_overlay_class);
    self->sets = g_steal_pointer(&sets);
    return &self->overlay;
}

const TlStandingOverlay tl_standing_spans = {
    .class = &span_overlay_class, .build = build, .setting = "spans"};
