#include "views/tab-list.h"

/* Each name stands for a type with the function tl_NAME_tab_get_type(), in NAME-tab.c. Tabs that
 * appear while the user works come last, so that the others keep their places and keys. */
#define FOR_EACH_TAB(DO)                                                                           \
    DO(statistics)                                                                                 \
    DO(event)                                                                                      \
    DO(call)                                                                                       \
    DO(wait)                                                                                       \
    DO(lock)                                                                                       \
    DO(span)                                                                                       \
    DO(file)                                                                                       \
    DO(recording)                                                                                  \
    DO(counter)                                                                                    \
    DO(mark)                                                                                       \
    DO(query)

#define DECLARE(name) GType tl_##name##_tab_get_type(void);
#define GET_TYPE(name) tl_##name##_tab_get_type(),

FOR_EACH_TAB(DECLARE)

GType tl_tab_list_get(guint index)
{
    const GType types[] = {FOR_EACH_TAB(GET_TYPE)};
    return index < G_N_ELEMENTS(types) ? types[index] : G_TYPE_INVALID;
}
