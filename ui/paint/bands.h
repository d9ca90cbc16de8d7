/* What is framed on the threads' own rows: critical sections, and the steps of a wait chain. */
#pragma once

#include "paint/scene.h"
#include "sync/sections.h"
#include "sync/wait-chain.h"

#define TL_BAND_OPACITY 0.15

extern const TlOverlayClass tl_section_overlay_class, tl_chain_overlay_class;

TlOverlay *tl_bands_of_sections(const TlSections *sections);
/* The row of the thread that waited also names whom it waited for. */
TlOverlay *tl_bands_of_chain(const TlWaitChain *chain);
