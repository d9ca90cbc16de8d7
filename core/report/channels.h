/* What the channels and rules reports share. */
#pragma once

#include "query/arguments.h"

/* A .lttng file to use instead of those beside the trace. */
extern const TlParameter tl_parameter_config;
