/* What a window shows before a trace is opened: the recent traces and the samples.
 *
 * Signals:
 *   trace-chosen (paths) */
#pragma once

#include <adwaita.h>

#define TL_TYPE_START_PAGE (tl_start_page_get_type())
G_DECLARE_FINAL_TYPE(TlStartPage, tl_start_page, TL, START_PAGE, AdwBin)

/* Reads the recent traces again. */
void tl_start_page_refresh(TlStartPage *self);
