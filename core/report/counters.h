/* What the two reports on counters take. */
#pragma once

#include "query/arguments.h"

/* Adds the plot of a saved rule, if it is one, to the counters that those reports list. */
void tl_arguments_add_saved_plot(TlArguments **arguments, const char *name, const char *rule);
