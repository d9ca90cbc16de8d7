/* The reports' parameters as options of both programs. Every option is accepted with every report,
 * and one that the report does not declare is ignored. */
#pragma once

#include "query/options.h"
#include "report/report.h"

/* A context that fills @options, with the shared options and one for each parameter's name. */
GOptionContext *tl_command_line_new(const char *usage, TlOptions *options);

/* Checks each argument against @report's parameter of that name. If it has none, or @report is
 * NULL, the argument must suit some report. Filters are checked only if @trace is given. */
gboolean tl_command_line_check(const TlArguments *arguments, const TlReport *report,
                               const TlTrace *trace, GError **error);
