/* What the properties of the session's objects have in common. */
#pragma once

#include "store/trace.h"

#include <glib-object.h>

#define TL_PARAM_READ_ONLY (G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)
#define TL_PARAM_CONSTRUCT_ONLY                                                                    \
    (G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS)
/* For a property whose setter notifies. */
#define TL_PARAM_READ_WRITE (G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS)

#define TL_TYPE_TRACE (tl_trace_get_type())
GType tl_trace_get_type(void);
#define TL_TYPE_RANGE (tl_range_get_type())
GType tl_range_get_type(void);
