/* What lies at the traced kernel's addresses, by the copies of /proc/kallsyms and of tracefs's
 * printk_formats in a trace.dat. Any thread may ask. */
#pragma once

#include "reader/bytes.h"

typedef struct TlKernelAddresses TlKernelAddresses;

typedef struct {
    guint64 address;
    const char *text;
} TlKernelText;

/* Takes both texts, either of which may be NULL. Each is parsed when it is first needed. */
TlKernelAddresses *tl_kernel_addresses_new(char *kallsyms, char *printk_formats);
void tl_kernel_addresses_free(TlKernelAddresses *addresses);

gboolean tl_kernel_has_symbols(TlKernelAddresses *addresses);
/* The symbol that holds @address, or NULL. */
const TlKernelText *tl_kernel_symbol_at(TlKernelAddresses *addresses, guint64 address);
/* The string that starts at @address, or NULL. */
const char *tl_kernel_string_at(TlKernelAddresses *addresses, guint64 address);
