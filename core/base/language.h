/* The language of the messages that a user sees. */
#pragma once

/* Takes the locale from the environment and finds the translations: in the build folder or the tree
 * that the program runs from, or else in @installed_folder. Call it first in main(). */
void tl_language_set_up(const char *installed_folder);

/* Returns text that differs whenever messages would. A cache that holds messages adds it to its
 * key. Locales that have no translation give the same text, and so share the cache. */
char *tl_language_identity(void);
