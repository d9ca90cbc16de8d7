/* Binds each tracer's event and field names to roles and slots, once per event class. */
#pragma once

#include "base/catalog.h"

/* Binds @class, and then is tl_catalog_add_class(). */
const TlClass *tl_vocabulary_add(TlCatalog *catalog, TlClass *class, TlDialect dialect,
                                 GError **error);
