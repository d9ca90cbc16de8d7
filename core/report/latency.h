/* What the latency and histogram reports measure. */
#pragma once

#include "query/arguments.h"

/* The index of a choice is its TlDelayKind. */
extern const TlParameter tl_parameter_delay_kind;
extern const TlParameter tl_parameter_skip_idle;
