/* The ids that a program records are those of its PID namespace. Every container has a thread 1. */
#pragma once

#include "model/state.h"

TlNamespaces *tl_namespaces_new(void);
void tl_namespaces_free(TlNamespaces *namespaces);

/* Whether the event says that it comes from a namespace other than the host's own. */
gboolean tl_namespaces_contain(const TlNow *now);
/* The thread that recorded such an event. Without a kernel trace to say who it is on the host, it
 * gets a life of its own, under the ids that it knows. */
guint32 tl_namespaces_owner(TlModel *model, const TlNow *now);
