/* What the program can do with a trace: the reports, and a few outputs that are not tables. */
#pragma once

#include "request.h"

typedef struct {
    const char *name;
    const char *summary; /* untranslated */
    /* With a NULL @trace, only checks the request, so that a mistake does not wait for a load. */
    gboolean (*run)(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                    GError **error);
} TlCommand;

const TlCommand *tl_command_named(const char *name);
/* The list for --help. */
char *tl_commands_describe(void);
