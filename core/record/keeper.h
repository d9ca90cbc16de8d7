/* The process that runs the tracer, and the only one that may need root.
 *
 * It starts the tracer, says so on its standard output, and stops it when its standard input ends.
 * The kernel ends that input however the recorder dies, so no session is left behind. It takes
 * settings and not commands: it runs only what the table of recipes has. */
#pragma once

#include "record/plan.h"

/* The first argument by which threadline-cli is told to be a keeper. */
#define TL_KEEPER_COMMAND "keep-tracer"
/* The first character of each line that it writes. */
enum { TL_KEEPER_READY = '+', TL_KEEPER_WARNING = '?', TL_KEEPER_ERROR = '!' };

/* Adds the arguments that follow the program's name. See tl_plan_new() for @followed. */
void tl_keeper_add_arguments(GStrvBuilder *command, const TlRecordSettings *settings,
                             GPid followed);
/* Takes those after TL_KEEPER_COMMAND, and returns the exit status. */
int tl_keeper_main(char **arguments);
