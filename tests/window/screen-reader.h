/* Runs the program, and looks at it through AT-SPI as a screen reader does. The test must run under
 * "with-desktop --screen-reader", which gives it a session bus of its own. */
#pragma once

#include "input.h"

#include <atspi/atspi.h>

void screen_reader_init(int *argc, char ***argv);

/* Starts "threadline PATH", and returns once its window has the keyboard. */
void start_reading(const char *path);
/* Quits the program by key. It must have had no warning. */
void stop_reading(void);
/* As press(), for a program that is not in this process. */
void send_keys(const char *keys);

/* All that these return is freed when the case ends. */

/* Waits for the object with that role and name. */
AtspiAccessible *accessible_named(AtspiRole role, const char *name);
/* NULL if there is no such child. */
AtspiAccessible *child_of(AtspiAccessible *parent, int index);
/* The object that was last announced to have the focus, or NULL. */
AtspiAccessible *announced_focus(void);

/* For NULL, these give "", FALSE and ATSPI_ROLE_INVALID. */
const char *name_of(AtspiAccessible *object);
const char *description_of(AtspiAccessible *object);
gboolean has_state(AtspiAccessible *object, AtspiStateType state);
AtspiRole role_of(AtspiAccessible *object);
