/* Settings that belong to the whole process. */
#pragma once

/* Every program calls this first. */
void tl_start_up(void);
/* A program that opens one trace after another calls this too, before any thread starts. */
void tl_share_one_heap(void);
