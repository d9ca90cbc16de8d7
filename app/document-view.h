/* All that a window shows of one session: its messages, and the start, loading or error page or
 * else the trace.
 *
 * Properties: "session". */
#pragma once

#include "trace-view.h"

#define TL_TYPE_DOCUMENT_VIEW (tl_document_view_get_type())
G_DECLARE_FINAL_TYPE(TlDocumentView, tl_document_view, TL, DOCUMENT_VIEW, GtkBox)

TlDocumentView *tl_document_view_new(TlSession *session);

TlSession *tl_document_view_get_session(TlDocumentView *self);
/* It is there even while another page is shown. */
TlTraceView *tl_document_view_get_trace_view(TlDocumentView *self);
