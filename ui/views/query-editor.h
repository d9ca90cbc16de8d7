/* Where SQL is typed, with highlighting, and completion of the trace's tables and columns. */
#pragma once

#include "report/table.h"

#include <gtk/gtk.h>

#define TL_TYPE_QUERY_EDITOR (tl_query_editor_get_type())
G_DECLARE_FINAL_TYPE(TlQueryEditor, tl_query_editor, TL, QUERY_EDITOR, GtkBox)

char *tl_query_editor_get_text(TlQueryEditor *self);
void tl_query_editor_set_text(TlQueryEditor *self, const char *text);
/* Underlines the word at that offset in characters, and puts the cursor there. */
void tl_query_editor_mark_mistake(TlQueryEditor *self, int place);
/* @schema is a table of tl_report_schema. */
void tl_query_editor_set_schema(TlQueryEditor *self, const TlTable *schema);
void tl_query_editor_hide_completion(TlQueryEditor *self);
