/* Fields by name, for events that are too rare to be worth binding. */
#pragma once

#include "base/class.h"

/* An integer field, or element @index of an array; -1 if there is none. */
gint64 tl_named_number(const TlClass *class, TlPayload payload, const char *name, guint index);
/* Empty if there is no such text. */
char *tl_named_text(const TlClass *class, TlPayload payload, const char *name);
