/* What this machine has and allows for a recording. Nothing here starts a tracer. */
#pragma once

#include "record/plan.h"

/* Sets @settings' tracer to the best one that is installed, or else to the best one to install. */
void tl_choose_tracer(TlRecordSettings *settings);
/* The error says what is missing, and which command installs it. */
gboolean tl_check_installed(const TlRecordSettings *settings, const TlPlan *plan, GError **error);
gboolean tl_needs_root(const TlRecordSettings *settings, const TlPlan *plan);
/* How to allow the tracer for good, as a sentence. */
const char *tl_permission_advice(TlTracer tracer);
/* Whether somebody traces with ftrace's main buffer. It takes root to tell. */
gboolean tl_ftrace_is_in_use(void);

/* Sets the ids of the user who gained root through sudo or pkexec; FALSE if nobody did. */
gboolean tl_invoking_user(uid_t *user, gid_t *group);
/* Makes that user, if there is one, the owner of all in @folder. It follows no link. */
void tl_give_to_invoking_user(const char *folder);
