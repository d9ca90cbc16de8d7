/* The parts of a self-contained HTML page. All text is escaped. */
#pragma once

#include "report/table.h"

/* @style is CSS, beyond that of the tables. */
void tl_html_begin_page(GString *page, const char *title, const char *style);
void tl_html_end_page(GString *page);
/* An element with text in it, such as "h2" or "p". */
void tl_html_element(GString *out, const char *tag, const char *text);
void tl_html_image(GString *page, const GByteArray *png, const char *description);
/* Without the columns that are empty, and perhaps the minor ones. Long lists are shortened. */
void tl_html_table(GString *page, const TlTable *table, gboolean all_columns);
