/* What the processes and syscalls reports share. */
#pragma once

#include "query/arguments.h"

extern const TlParameter tl_parameter_split_exec;
