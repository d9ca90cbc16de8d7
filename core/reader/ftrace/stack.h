/* The "=>" lines that follow "<stack trace>" and "<user stack trace>" in ftrace text. */
#pragma once

#include <glib.h>

/* The name that trace.dat has for the event if @body begins a stack trace, or else NULL. */
const char *tl_stack_event_name(const char *body);

/* Appends the frame of a line as a function's name, "BINARY+0xOFFSET" or "0xADDRESS". Appends
 * nothing for a placeholder. Returns FALSE if the line is no frame. */
gboolean tl_stack_append_frame(GString *out, const char *line);
