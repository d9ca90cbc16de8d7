/* One spelling for each source file that DWARF names. */
#pragma once

/* @file as seen from outside the compiler's @folder, which may be NULL: interned, and with "." and
 * ".." resolved. It is relative if the build hid its folder, as -fdebug-prefix-map does. */
const char *tl_source_path(const char *folder, const char *file);
