/* JSON's numbers, which some tracers write as strings. */
#pragma once

#include <glib.h>

/* Microseconds as nanoseconds. A double would lose those of a time since the epoch. FALSE if @text
 * is NULL, no number, or beyond TL_MAX_TIME. */
gboolean tl_json_parse_time(const char *text, gint64 *ns);
gboolean tl_json_parse_integer(const char *text, gint64 *value);
/* FALSE unless @text is a finite number. */
gboolean tl_json_parse_real(const char *text, double *value);
