/* Settings that belong to the whole process. */
#pragma once

/* Every program calls this first. */
void tl_start_up(void);
