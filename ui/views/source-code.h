/* Highlighted source text, with each line's cost in the margin. */
#pragma once

#include "symbols/source-text.h"

#include <gtk/gtk.h>

/* In parts of the whole profile. */
typedef struct {
    int line;
    double self, inclusive;
} TlLineCost;

#define TL_TYPE_SOURCE_CODE (tl_source_code_get_type())
G_DECLARE_FINAL_TYPE(TlSourceCode, tl_source_code, TL, SOURCE_CODE, GtkBox)

/* @source must have been found. @costs are TlLineCost, in any order. Scrolls to @line. */
void tl_source_code_show(TlSourceCode *self, const TlSourceText *source, const GArray *costs,
                         int line);
