/* A real LTTng for one case: user space only, with daemons of its own that end with the case. */
#pragma once

#include "support/harness.h"

typedef struct {
    /* A prefix for the commands that use it. Under root they run as another user, so that no daemon
     * is the system's, and none can reach the kernel. */
    const char *as_user;
    GPid daemon, relay;
    guint control_port, data_port, live_port; /* on 127.0.0.1 */
} Lttng;

/* Also puts the traced program in the case's folder, as "ticker"; see its source. */
Lttng *lttng_start(gboolean with_relay);
/* Runs "lttng" with each of the lines as its arguments. */
void lttng_run(const Lttng *lttng, const char *lines);
/* Creates and starts the live session "live" with a timer of 0.1 s, and returns its address. */
const char *lttng_go_live(const Lttng *lttng, const char *channel_options, const char *events);
/* Runs a shell command, which is killed at the end of the case if need be. */
GPid start_in_background(const char *command);
/* Returns its status, as in an Outcome. */
int wait_for_background(GPid pid);
/* Runs a shell command again and again until it succeeds. */
void wait_for_shell(const char *command);
