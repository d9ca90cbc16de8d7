/* The side panel that explains the selection. A worker gathers what it says. */
#pragma once

#include "views/view.h"

#define TL_TYPE_INSPECTOR (tl_inspector_get_type())
G_DECLARE_FINAL_TYPE(TlInspector, tl_inspector, TL, INSPECTOR, TlView)

GtkWidget *tl_inspector_new(TlSession *session);
