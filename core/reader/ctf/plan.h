/* Compiles the layout that CTF metadata describes into steps for the decoder. */
#pragma once

#include "reader/ctf/steps.h"

/* Takes @layout. */
TlCtfPlan *tl_ctf_plan_new(TlCtfLayout *layout, GError **error);
void tl_ctf_plan_free(TlCtfPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfPlan, tl_ctf_plan_free)
