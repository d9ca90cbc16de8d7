/* Numbers the names of a set's spans while it is built. */
#pragma once

#include "analysis/results.h"
#include "base/field.h"

/* Further names are taken together, as one. */
enum { TL_MAX_SPAN_NAMES = 1 << 17 };

/* A name that is the address of a function in the kernel. Symbols may be given later, so it is
 * resolved whenever the set is opened. */
typedef struct {
    guint64 address;
    guint32 name, host;
} TlAddressName;

typedef struct TlSpanNames TlSpanNames;

TlSpanNames *tl_span_names_new(void);
void tl_span_names_free(TlSpanNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSpanNames, tl_span_names_free)

/* @source must be static or interned. */
guint32 tl_span_names_add(TlSpanNames *names, const char *source, TlPayload text);
guint32 tl_span_names_add_address(TlSpanNames *names, const char *source, guint32 host,
                                  guint64 address);
gboolean tl_span_names_overflowed(const TlSpanNames *names);
/* As the texts "names" and "sources", and the table "addresses". */
void tl_span_names_store(const TlSpanNames *names, TlResultsWriter *results);
