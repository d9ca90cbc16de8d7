/* What a window and the list of recent traces call a trace. */
#pragma once

/* A short name for traces that are open together; the application's if @paths is NULL. */
char *tl_trace_title(const char *const *paths);
