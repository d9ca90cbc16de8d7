/* The bar for the filter: completion, a live count, next and previous, and saved filters.
 *
 * Signal: done (), when the bar is finished with the keyboard. */
#pragma once

#include "views/view.h"

#define TL_TYPE_SEARCH_BAR (tl_search_bar_get_type())
G_DECLARE_FINAL_TYPE(TlSearchBar, tl_search_bar, TL, SEARCH_BAR, TlView)

/* It is hidden until it is opened, or the session has a search. */
TlSearchBar *tl_search_bar_new(TlSession *session);
void tl_search_bar_open(TlSearchBar *self);
/* Also ends the search. */
void tl_search_bar_close(TlSearchBar *self);
/* What has been typed, which the session's search follows after a pause. */
const char *tl_search_bar_get_text(TlSearchBar *self);
