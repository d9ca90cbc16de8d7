/* The names that a filter can use on a trace: for completion, and to mend a misspelt one. */
#pragma once

#include "store/trace.h"

typedef enum {
    TL_NAME_EVENT,
    TL_NAME_CPU,
    TL_NAME_TID,
    TL_NAME_PID,
    TL_NAME_COMM,
    TL_NAME_CHANNEL,
    TL_NAME_TIME,
    TL_NAME_FIELD,
} TlNameKind;

/* For a field, @field is its name without any "fields.". */
TlNameKind tl_name_kind(const char *name, const char **field);
/* The usable name that is most like @name. */
char *tl_name_nearest(const TlTrace *trace, const char *name);

/* Words that could complete the end of @text, best first: event names after "event ==", else
 * built-in and field names. They replace the bytes from @word_start on. */
GPtrArray *tl_filter_complete(const TlTrace *trace, const char *text, gsize *word_start);
