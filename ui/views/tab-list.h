/* The tabs that a window has. */
#pragma once

#include <glib-object.h>

/* The types of the tabs from left to right; G_TYPE_INVALID past the last. */
GType tl_tab_list_get(guint index);
