/* ftrace text declares no event types, so each name and shape of fields becomes a class. */
#pragma once

#include "reader/ftrace/body.h"
#include "reader/recording.h"

/* Each payload begins with the thread, its process and the flags. */
enum { TL_TEXT_CONTEXT_BYTES = 3 * 4 };

typedef struct TlTextClasses TlTextClasses;

TlTextClasses *tl_text_classes_new(TlCatalog *catalog, TlDialect dialect);
void tl_text_classes_free(TlTextClasses *classes);
/* If its name has too many shapes, @event is left with one field, the text of @body. */
const TlClass *tl_text_classes_find(TlTextClasses *classes, const char *body, TlTextEvent *event,
                                    GError **error);
/* Whether events of this name were seen, but none of this shape. */
gboolean tl_text_classes_differ(TlTextClasses *classes, const TlTextEvent *event);
