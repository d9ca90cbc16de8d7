/* The objects that the views of one document share. A session only holds them: each has its own
 * state, properties and signals. A window may have several sessions. Main thread only. */
#pragma once

#include "session/analysis-monitor.h"
#include "session/gatherer.h"
#include "session/job.h"
#include "session/look.h"
#include "session/overlay-builder.h"
#include "session/seeker.h"
#include "session/view-saver.h"

#define TL_TYPE_SESSION (tl_session_get_type())
G_DECLARE_FINAL_TYPE(TlSession, tl_session, TL, SESSION, GObject)

/* No member changes after tl_session_new(). */
struct _TlSession {
    GObject parent_instance;
    TlDocument *document;
    TlAnalysisMonitor *analyses;
    TlLook *look;
    TlViewport *viewport;
    TlSelection *selection;
    TlSearch *search;
    TlSeeker *seeker;
    TlMarks *marks;
    TlViewSaver *view_saver;
    TlRowSettings *rows;
    TlCriticalSection *section;
    TlOverlayBuilder *overlays;
    TlGatherer *gatherer;
};

/* With an empty document. */
TlSession *tl_session_new(TlLook *look);

/* The document's trace, which nearly every view needs; NULL until the first snapshot. */
static inline TlTrace *tl_session_get_trace(const TlSession *session)
{
    return tl_document_get_trace(session->document);
}
