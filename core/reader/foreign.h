/* Formats that Threadline knows and does not read, so that it can say what to do instead. */
#pragma once

#include <glib.h>

/* Returns the format's name and a way forward, worded to follow "FILE: ", or NULL. @head is the
 * first @size bytes of a file. */
const char *tl_foreign_format(const char *head, gsize size);
