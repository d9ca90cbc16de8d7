/* The parts of a self-contained HTML page. All text is escaped. */
#pragma once

#include "report/table.h"

#include <stdio.h>

void tl_html_begin_page(FILE *out, const char *title);
/* An element with text in it, such as "h2" or "p". */
void tl_html_element(FILE *out, const char *tag, const char *text);
void tl_html_table(FILE *out, const TlTable *table);
void tl_html_end_page(FILE *out);
