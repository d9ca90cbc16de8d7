/* Arrows for the packets between hosts: from CPU to CPU, and from the sender to the thread that it
 * woke. */
#pragma once

#include "paint/standing-class.h"

extern const TlStandingOverlay tl_standing_packets;
