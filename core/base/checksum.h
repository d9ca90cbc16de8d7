/* XXH3 for long runs of bytes. Where the library can, it uses the processor's widest vectors. */
#pragma once

#ifdef TL_HAS_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif
