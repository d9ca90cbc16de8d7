#include "session/critical-section.h"

#include "report/overlaps.h"
#include "report/span-choice.h"

#include <glib/gi18n.h>

struct _TlCriticalSection {
    GObject parent_instance;
    TlDocument *document;
    TlFilter *begin, *end;
    char *error;
    const char *span; /* interned; not an argument, which would narrow the other span reports */
};

G_DEFINE_FINAL_TYPE(TlCriticalSection, tl_critical_section, G_TYPE_OBJECT)

enum { CHANGED, N_SIGNALS };
static guint signals[N_SIGNALS];

/* The text of each other part is an argument of the document's queries. */
static const TlParameter *const parameters[] = {
    [TL_SECTION_BEGIN] = &tl_parameter_span_begin,
    [TL_SECTION_END] = &tl_parameter_span_end,
    [TL_SECTION_FUNCTION] = &tl_parameter_section_function,
};

const char *tl_critical_section_get_text(TlCriticalSection *self, TlSectionPart part)
{
    if (part == TL_SECTION_SPAN)
        return self->span;
    return tl_arguments_text(tl_document_get_options(self->document)->arguments, parameters[part]);
}

gboolean tl_critical_section_is_named(TlCriticalSection *self)
{
    return tl_critical_section_get_text(self, TL_SECTION_BEGIN) ||
           tl_critical_section_get_text(self, TL_SECTION_END) ||
           tl_critical_section_get_text(self, TL_SECTION_FUNCTION) || self->span;
}

gboolean tl_critical_section_is_wrong(TlCriticalSection *self, TlSectionPart part)
{
    return part <= TL_SECTION_END && tl_critical_section_get_text(self, part) &&
           !(part == TL_SECTION_BEGIN ? self->begin : self->end);
}

const char *tl_critical_section_get_error(TlCriticalSection *self)
{
    return self->error;
}

gboolean tl_critical_section_get_rule(TlCriticalSection *self, TlSectionRule *rule)
{
    *rule = (TlSectionRule){
        .function = g_intern_string(tl_critical_section_get_text(self, TL_SECTION_FUNCTION)),
        .span = self->span,
        .symbols = tl_document_get_scope(self->document)->symbols};
    if (!rule->function && self->begin && self->end) {
        rule->begin = g_intern_string(tl_critical_section_get_text(self, TL_SECTION_BEGIN));
        rule->end = g_intern_string(tl_critical_section_get_text(self, TL_SECTION_END));
    }
    return rule->function || rule->begin || rule->span;
}

gboolean tl_critical_section_add_to_query(TlCriticalSection *self, TlQuery *query)
{
    tl_arguments_set(&query->arguments, &tl_parameter_span, self->span);
    if (!tl_critical_section_get_text(self, TL_SECTION_FUNCTION) && !self->span)
        return self->begin && self->end;
    tl_arguments_set(&query->arguments, &tl_parameter_span_begin, NULL);
    tl_arguments_set(&query->arguments, &tl_parameter_span_end, NULL);
    return TRUE;
}

static void drop_filters(TlCriticalSection *self)
{
    g_clear_pointer(&self->begin, tl_filter_unref);
    g_clear_pointer(&self->end, tl_filter_unref);
    g_clear_pointer(&self->error, g_free);
}

static TlFilter *compile_part(TlCriticalSection *self, TlSectionPart part)
{
    if (!tl_critical_section_get_text(self, part))
        return NULL;
    g_autoptr(GError) error = NULL;
    TlFilter *filter = tl_filter_new(tl_document_get_trace(self->document),
                                     tl_critical_section_get_text(self, part), NULL, &error);
    if (error && !self->error) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        self->error =
            g_strdup_printf(part == TL_SECTION_BEGIN ? _("Begin, %s") : _("End, %s"), message);
    }
    return filter;
}

static void compile(TlCriticalSection *self)
{
    drop_filters(self);
    self->begin = compile_part(self, TL_SECTION_BEGIN);
    self->end = compile_part(self, TL_SECTION_END);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void compile_if_named(TlCriticalSection *self)
{
    if (tl_critical_section_is_named(self))
        compile(self);
}

static void set_parts(TlCriticalSection *self, const char *const *texts)
{
    self->span = g_intern_string(texts[TL_SECTION_SPAN]);
    for (TlSectionPart part = 0; part < G_N_ELEMENTS(parameters); part++) {
        g_autofree char *stripped = g_strstrip(g_strdup(texts[part] ? texts[part] : ""));
        tl_document_set_argument(self->document, parameters[part], *stripped ? stripped : NULL);
    }
    compile(self);
}

void tl_critical_section_set(TlCriticalSection *self, const char *begin, const char *end,
                             const char *function)
{
    set_parts(self, (const char *const[]){begin, end, function, NULL});
}

void tl_critical_section_set_span(TlCriticalSection *self, const char *name)
{
    set_parts(self, (const char *const[]){NULL, NULL, NULL, name});
}

static void forget_trace(TlCriticalSection *self)
{
    drop_filters(self);
    self->span = NULL;
}

static void finalize(GObject *object)
{
    TlCriticalSection *self = TL_CRITICAL_SECTION(object);
    drop_filters(self);

    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_critical_section_parent_class)->finalize(object);
}

static void tl_critical_section_class_init(TlCriticalSectionClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    signals[CHANGED] = g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void tl_critical_section_init(TlCriticalSection *self)
{
}

TlCriticalSection *tl_critical_section_new(TlDocument *document)
{
    TlCriticalSection *self = g_object_new(TL_TYPE_CRITICAL_SECTION, NULL);
    self->document = g_object_ref(document);
    g_signal_connect_object(document, "loaded", G_CALLBACK(compile), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "grown", G_CALLBACK(compile_if_named), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "unloading", G_CALLBACK(forget_trace), self,
                            G_CONNECT_SWAPPED);

    return self;
}
