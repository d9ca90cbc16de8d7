/* The window's keys. The same tables bind them and list them for the user. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;  /* untranslated */
    const char *keys;   /* alternatives, with spaces between */
    const char *action; /* detailed; NULL if a widget handles the keys */
} TlShortcut;

typedef struct {
    const char *title; /* untranslated */
    const TlShortcut *shortcuts;
    guint count;
} TlShortcutGroup;

/* Ends with a group that has no title. */
extern const TlShortcutGroup tl_shortcut_groups[];

GtkEventController *tl_shortcut_controller_new(void);
