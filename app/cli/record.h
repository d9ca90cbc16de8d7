/* threadline-cli record, which has options of its own. */
#pragma once

#include <glib.h>

/* @argv begins with "record". */
gboolean tl_run_record(char **argv, GError **error);
