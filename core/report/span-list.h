/* How span-list orders its rows. */
#pragma once

#include "query/arguments.h"

extern const TlParameter tl_parameter_slowest;
