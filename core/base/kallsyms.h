/* The lines of /proc/kallsyms: "ADDRESS TYPE NAME", and perhaps a tab and "[MODULE]". */
#pragma once

#include <glib.h>
#include <string.h>

/* Between the kernel and its modules lies much that has no name. */
enum { TL_LARGEST_KERNEL_SYMBOL = 1 << 20 };

/* Reads hexadecimal digits, which may follow "0x", and moves past them. There are so many lines
 * that strtoull() takes a third of their time. */
static inline guint64 tl_take_address(char **text)
{
    char *at = *text + ((*text)[0] == '0' && (*text)[1] == 'x' ? 2 : 0);
    guint64 address = 0;
    for (; g_ascii_isxdigit(*at); at++)
        address = address << 4 | ((*at & 0xf) + (*at >> 6) * 9);
    *text = at;
    return address;
}

/* Given what follows the address, ends the name in place and returns it; NULL if there is none. */
static inline char *tl_kallsyms_take_name(char *rest, char *type)
{
    if (rest[0] != ' ' || !rest[1] || rest[2] != ' ' || !rest[3])
        return NULL;
    *type = rest[1];
    char *name = rest + 3;
    name[strcspn(name, " \t\r")] = '\0';
    return name;
}
