/* What the command line asks for, checked as far as it can be without the trace. */
#pragma once

#include "export/export.h"
#include "query/options.h"

typedef struct {
    const char *command;
    const TlReport *report; /* NULL if the command is not one */
    const char *const *traces;
    TlOptions options;
    TlLoadOptions load;
    char *output, *format, *sort, *limit, *view, *width;
    char *query, *query_file;
    char *compared, *only, **gates;
    gboolean version;
} TlRequest;

/* The request borrows from @argv. @summary is shown by --help. */
gboolean tl_request_parse(TlRequest *request, int argc, char **argv, const char *summary,
                          GError **error);
void tl_request_clear(TlRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlRequest, tl_request_clear)

/* By --format, or else by the ending of the output file. */
gboolean tl_request_asks_for(const TlRequest *request, const char *format);
gboolean tl_request_format(const TlRequest *request, TlExportFormat *format, GError **error);
gboolean tl_request_order(const TlRequest *request, const TlReport *report, TlOrder *order,
                          GError **error);
gboolean tl_request_picture(const TlRequest *request, gboolean *cpus_view, int *width,
                            GError **error);
