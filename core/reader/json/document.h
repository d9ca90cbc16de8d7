/* The outer form of a Trace Event file: an array of events, or an object that has one. */
#pragma once

#include "reader/json/events.h"

#include <stdio.h>

/* Whether the text @head, which begins a file, shows it to be Trace Event JSON. */
gboolean tl_json_head_has_events(const char *head);
/* For an object whose events come after long other members. It may read the whole file. */
gboolean tl_json_file_has_events(const char *path, const char *head);

/* Adds all readable events to @events; the rest becomes findings. Sets @ftrace to a scratch file
 * with the text of "systemTraceEvents", which the caller closes, or to NULL. */
gboolean tl_json_read_document(TlInput *input, const TlFound *file, TlJsonEvents *events,
                               FILE **ftrace, GError **error);
