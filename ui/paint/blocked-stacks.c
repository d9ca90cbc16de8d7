#include "paint/blocked-stacks.h"

#include "calls/switch-stacks.h"

#include <glib/gi18n.h>

typedef struct {
    TlOverlay overlay;
    TlTrace *trace;
    GMutex lock; /* @functions remembers what it is asked */
    TlFunctions *functions;
} StackOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    StackOverlay *self = (StackOverlay *)overlay;
    tl_functions_free(self->functions);
    tl_trace_unref(self->trace);
    g_mutex_clear(&self->lock);
}

static const TlOverlayClass overlay_class = {.size = sizeof(StackOverlay), .clear = clear_overlay};

static TlOverlay *build(const TlOverlayRequest *request, GError **error)
{
    if (!tl_has_switch_stacks(request->trace))
        return NULL;
    StackOverlay *self = tl_overlay_new(&overlay_class);
    g_mutex_init(&self->lock);
    self->trace = tl_trace_ref(request->trace);
    self->functions = tl_functions_new(self->trace, request->query->symbols);
    return &self->overlay;
}

const TlStandingOverlay tl_standing_blocked_stacks = {.class = &overlay_class, .build = build};

/* The interned names of the frames, the innermost first. */
static GPtrArray *find_names(const TlOverlays *overlays, TlFocus focus)
{
    StackOverlay *self = (StackOverlay *)tl_overlays_find(overlays, &overlay_class);
    GPtrArray *names = g_ptr_array_new();
    TlStateSpan span;
    if (!self || focus.lane >= 0 || !tl_focus_span(self->trace, focus, &span) ||
        !tl_state_is_blocked(span.change.state))
        return names;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    g_autoptr(GArray) frames =
        tl_switch_stack_at(self->trace, self->functions, focus.thread, span.change.time);
    TL_FOREACH (guint32, frame, frames)
        g_ptr_array_add(
            names, (gpointer)TL_AT(tl_functions_list(self->functions), TlFunction, *frame)->name);
    return names;
}

void tl_facts_add_blocked_callers(TlFacts *facts, const TlOverlays *overlays, TlFocus focus)
{
    enum { MAX_NAMES = 3 };
    static const char *const in_every_stack[] = {"__schedule", "schedule", NULL};
    g_autoptr(GPtrArray) names = find_names(overlays, focus);
    g_autoptr(GString) line = g_string_new(NULL);
    guint first = 0;
    while (first + 1 < names->len && g_strv_contains(in_every_stack, names->pdata[first]))
        first++;
    for (guint i = first; i < MIN(names->len, first + MAX_NAMES); i++)
        g_string_append_printf(line, "%s%s", i > first ? " ← " : "", (char *)names->pdata[i]);
    if (names->len)
        tl_facts_add(facts, _("Stack"), "%s%s", line->str,
                     names->len > first + MAX_NAMES ? " ← …" : "");
}

void tl_facts_add_blocked_stack(TlFacts *facts, const TlOverlays *overlays, TlFocus focus)
{
    enum { MAX_NAMES = 48 };
    g_autoptr(GPtrArray) names = find_names(overlays, focus);
    if (names->len)
        tl_facts_add(facts, NULL, _("Stack When It Blocked"));
    for (guint i = 0; i < MIN(names->len, MAX_NAMES); i++)
        tl_facts_add(facts, i ? _("From") : _("In"), "%s", (char *)names->pdata[i]);
    if (names->len > MAX_NAMES)
        tl_facts_add(facts, _("From"),
                     ngettext("%u more function", "%u more functions", names->len - MAX_NAMES),
                     names->len - MAX_NAMES);
}
