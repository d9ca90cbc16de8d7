/* Draws a trace's flows as arrows between the rows of threads. */
#pragma once

#include "paint/standing-class.h"

extern const TlStandingOverlay tl_standing_flows;
