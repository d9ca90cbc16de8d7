/* Threads that work through a queue for one stage of a load. Unlike a GThreadPool's, they do not
 * take a core from another thread when they wake: with more stages than cores, that would be at
 * every batch. */
#pragma once

#include <glib.h>

typedef struct TlCrew TlCrew;

/* @work gets each job, and @data. One thread does them in order. */
TlCrew *tl_crew_new(const char *name, guint n_threads, GFunc work, gpointer data);
void tl_crew_push(TlCrew *crew, gpointer job);
/* Waits until every job is done. */
void tl_crew_free(TlCrew *crew);
