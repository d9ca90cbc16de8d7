/* How a critical section is named: by the filters for its two ends, or by a function. */
#pragma once

#include "query/arguments.h"

extern const TlParameter tl_parameter_section_begin, tl_parameter_section_end,
    tl_parameter_section_function;
