/* Translates libbabeltrace2's field classes and fields into ours, as the direct decoder does. */
#pragma once

#include "base/batch.h"

#include <babeltrace2/babeltrace.h>

/* Appends the members of a structure to an array of TlField. @class may be NULL. */
void tl_babeltrace_describe(GArray *fields, const bt_field_class *class, gboolean context);
/* Puts the members of a structure, which may be NULL, in that order. */
void tl_babeltrace_encode(TlBatch *batch, const bt_field *field);
