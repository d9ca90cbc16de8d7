/* Writes the spans that begin in the query's range as Trace Event JSON. */
#pragma once

#include "export/converter.h"

gboolean tl_convert_spans(TlConverter *converter, GError **error);
