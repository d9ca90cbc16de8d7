/* What a tracepoint's "print fmt" tells about its fields. It is C, which is not evaluated. */
#pragma once

#include "reader/tracepoint/layout.h"

/* Marks the fields that are addresses of code or of strings, and reads a switch's states. */
void tl_print_format_apply(const char *text, TlTracepointFormat *format);
