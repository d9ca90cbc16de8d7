/* Text that follows a record's own fields, for what it holds only as an address: NAME_symbol for
 * code, NAME_text for a constant string, "callers" for a stack, and "buf" for the message of
 * trace_printk(). The fields themselves stay numbers. */
#pragma once

#include "base/batch.h"
#include "reader/tracepoint/addresses.h"
#include "reader/tracepoint/formats.h"

typedef struct TlAnnotations TlAnnotations;

/* @format without the packed arguments of trace_printk(), which its message replaces. */
TlTracepointFormat *tl_annotations_plain_format(const TlTracepointFormat *format);
/* Appends to @fields. NULL if there is nothing to add. @format and @addresses must outlive it. */
TlAnnotations *tl_annotations_new(const TlTracepointFormat *format, TlKernelAddresses *addresses,
                                  GArray *fields);
void tl_annotations_free(TlAnnotations *annotations);
void tl_annotations_put(TlAnnotations *annotations, TlBytes record, TlBatch *batch);
