/* The code that the user says only one thread should be in at a time. It is named by two filters,
 * for the events that enter and leave it, or else by a function or a span.
 *
 * Signals:
 *   changed ()   it was named anew, or compiled for a trace that has just loaded */
#pragma once

#include "session/document.h"
#include "sync/sections.h"

typedef enum {
    TL_SECTION_BEGIN,
    TL_SECTION_END,
    TL_SECTION_FUNCTION,
    TL_SECTION_SPAN,
} TlSectionPart;

#define TL_TYPE_CRITICAL_SECTION (tl_critical_section_get_type())
G_DECLARE_FINAL_TYPE(TlCriticalSection, tl_critical_section, TL, CRITICAL_SECTION, GObject)

TlCriticalSection *tl_critical_section_new(TlDocument *document);

/* Each may be NULL or empty. The trace must be complete. */
void tl_critical_section_set(TlCriticalSection *self, const char *begin, const char *end,
                             const char *function);
/* The automatic spans of that name, in place of the other parts. */
void tl_critical_section_set_span(TlCriticalSection *self, const char *name);
/* NULL if that part is not given. */
const char *tl_critical_section_get_text(TlCriticalSection *self, TlSectionPart part);
/* Whether any part is given. */
gboolean tl_critical_section_is_named(TlCriticalSection *self);
/* Whether that part is a filter that does not compile. */
gboolean tl_critical_section_is_wrong(TlCriticalSection *self, TlSectionPart part);
/* Why the first such filter does not, or NULL. */
const char *tl_critical_section_get_error(TlCriticalSection *self);
/* FALSE if no section is named, or wrongly. The rule's texts are interned. */
gboolean tl_critical_section_get_rule(TlCriticalSection *self, TlSectionRule *rule);
/* Leaves @query one way of naming the section. FALSE if none is named, or wrongly. */
gboolean tl_critical_section_add_to_query(TlCriticalSection *self, TlQuery *query);
