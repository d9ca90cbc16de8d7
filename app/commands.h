/* Everything that a key, a menu or a button can do. One table gives the actions, their keys and the
 * list of shortcuts. */
#pragma once

#include "window.h"

typedef enum { TL_NEEDS_NOTHING, TL_NEEDS_TRACE, TL_NEEDS_LOADED, TL_NEEDS_THREAD } TlNeeds;

/* An entry with only a title begins a group. */
typedef struct {
    const char *title;  /* untranslated; NULL to leave it out of the list */
    const char *keys;   /* alternatives, with spaces between; or NULL */
    const char *action; /* detailed; NULL if a widget handles the keys */
    /* With neither of these, the action is defined elsewhere. */
    void (*on_session)(TlSession *session, int argument);
    void (*on_window)(TlWindow *window, int argument);
    int argument;
    TlNeeds needs;
} TlCommand;

void tl_commands_add(TlWindow *window);
