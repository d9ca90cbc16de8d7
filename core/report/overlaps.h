/* How a critical section is named: as a span (span-choice.h), or by a function. */
#pragma once

#include "report/span-choice.h"

extern const TlParameter tl_parameter_section_function;
