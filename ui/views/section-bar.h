/* The entries that name a critical section.
 *
 * Signal: done (), when a section has been named and the bar is finished with the keyboard. */
#pragma once

#include "views/view.h"

#define TL_TYPE_SECTION_BAR (tl_section_bar_get_type())
G_DECLARE_FINAL_TYPE(TlSectionBar, tl_section_bar, TL, SECTION_BAR, TlView)

GtkWidget *tl_section_bar_new(TlSession *session);
