/* The spans that a timeline shows: the automatic ones, and those of each of the user's rules. */
#pragma once

#include "paint/standing-class.h"
#include "spans/span-set.h"

typedef struct {
    const char *title; /* the rule's name, interned; NULL for the automatic spans */
    TlSpanSet *set;
} TlShownSpans;

extern const TlStandingOverlay tl_standing_spans;

/* TlShownSpans; NULL if there are none. */
const GArray *tl_overlays_get_spans(const TlOverlays *overlays);
/* The arguments of a saved rule, or NULL if it does not make spans. */
TlArguments *tl_saved_span_rule(const TlSavedText *rule);
