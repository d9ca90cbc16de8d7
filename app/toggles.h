/* The actions that have a state: the check marks and choices in the menus. */
#pragma once

#include "window.h"

void tl_toggles_add(TlWindow *window);
