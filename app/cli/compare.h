/* threadline-cli compare BEFORE AFTER */
#pragma once

#include "request.h"

/* Loads both traces. Sets @exceeded if a --fail-if holds. */
gboolean tl_run_compare(const TlRequest *request, gboolean *exceeded, GError **error);
