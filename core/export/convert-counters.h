/* Writes the counters' values in the query's range as Trace Event JSON. */
#pragma once

#include "export/converter.h"

gboolean tl_convert_counters(TlConverter *converter, GError **error);
