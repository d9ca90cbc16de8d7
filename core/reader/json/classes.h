/* Event classes for JSON, in which any event may have any members. */
#pragma once

#include "base/batch.h"
#include "base/catalog.h"

typedef enum {
    TL_JSON_BEGIN,
    TL_JSON_END,
    TL_JSON_INSTANT,
    TL_JSON_COUNTER,
    TL_JSON_SAMPLE,
    TL_JSON_STATE,
    TL_JSON_OBJECT_CREATED,
    TL_JSON_OBJECT_SNAPSHOT,
    TL_JSON_OBJECT_DELETED,
    /* From here on, the last field is the text "key", which is equal in events that belong
     * together. */
    TL_JSON_ASYNC_BEGIN,
    TL_JSON_ASYNC_INSTANT,
    TL_JSON_ASYNC_END,
    TL_JSON_FLOW_BEGIN,
    TL_JSON_FLOW_STEP,
    TL_JSON_FLOW_END,
    TL_JSON_KIND_COUNT,
} TlJsonKind;

/* A shape is the names and types of an event's fields, without the key. */
typedef struct TlJsonClasses TlJsonClasses;

TlJsonClasses *tl_json_classes_new(TlCatalog *catalog, const char *channel);
void tl_json_classes_free(TlJsonClasses *classes);

/* Replaces the bytes of @payload with the text field "name" and a field for each TlJsonMember of
 * @members. Returns their shape. */
guint32 tl_json_classes_encode(TlJsonClasses *classes, const char *name, const GArray *members,
                               TlBatch *payload);
/* The same for a counter, whose real field "value" follows its name. */
guint32 tl_json_classes_encode_counter(TlJsonClasses *classes, const char *name, double value,
                                       const GArray *members, TlBatch *payload);

/* Its payloads begin with the thread's key in 4 bytes. NULL past the limit. */
const TlClass *tl_json_classes_get(TlJsonClasses *classes, TlJsonKind kind, guint32 shape,
                                   GError **error);
