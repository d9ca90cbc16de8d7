/* A thread's own row: its states over time. */
#pragma once

#include "paint/row-class.h"

extern const TlRowClass tl_thread_row_class;
