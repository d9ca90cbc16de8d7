/* The header bar: a session's name, the progress of its load and its analyses, and the menus.
 *
 * Properties: "session", which may change. */
#pragma once

#include "session/session.h"

#include <adwaita.h>

#define TL_TYPE_HEADER (tl_header_get_type())
G_DECLARE_FINAL_TYPE(TlHeader, tl_header, TL, HEADER, AdwBin)

void tl_header_set_session(TlHeader *self, TlSession *session);
