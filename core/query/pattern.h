/* A user's regular expression, matched at a bounded cost. Any thread may use it. */
#pragma once

#include <glib.h>

typedef struct TlPattern TlPattern;

/* @text has Perl's syntax. Fails with TL_ERROR_USAGE. */
TlPattern *tl_pattern_new(const char *text, gboolean ignore_case, GError **error);
void tl_pattern_free(TlPattern *pattern);

/* Whether the pattern occurs in @text. The answer means nothing once the pattern has given up. */
gboolean tl_pattern_matches(TlPattern *pattern, const char *text, gsize length);
/* Whether some text was too costly to decide. */
gboolean tl_pattern_gave_up(const TlPattern *pattern);
