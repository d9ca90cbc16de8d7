#include "sync/lock.h"

#include "base/text.h"

const char *tl_lock_kind_name(const TlLock *lock)
{
    static const char *const names[] = {
        [TL_LOCK_FUTEX] = "futex", [TL_LOCK_CONDITION] = "condition", [TL_LOCK_JOIN] = "join",
        [TL_LOCK_MUTEX] = "mutex", [TL_LOCK_KERNEL] = "kernel",
    };
    static const char *const kernel_names[] = {
        [TL_KERNEL_RWLOCK] = "kernel-rwlock",       [TL_KERNEL_RWSEM] = "kernel-rwsem",
        [TL_KERNEL_MUTEX] = "kernel-mutex",         [TL_KERNEL_SPINLOCK] = "kernel-spinlock",
        [TL_KERNEL_SEMAPHORE] = "kernel-semaphore",
    };
    return lock->kernel_kind ? kernel_names[lock->kernel_kind] : names[lock->kind];
}

gboolean tl_lock_is_idle(const TlLock *lock)
{
    return lock->kind == TL_LOCK_CONDITION || lock->kind == TL_LOCK_JOIN;
}

const char *tl_lock_symbol(const TlLock *lock, TlSymbols *symbols)
{
    TlPlace place =
        lock->kind == TL_LOCK_KERNEL
            ? tl_symbols_kernel_place(symbols, lock->host, lock->address)
            : tl_symbols_variable_place(symbols, lock->program, lock->address, lock->first_seen);
    if (!place.symbol || place.symbol->is_code)
        return NULL;
    guint64 offset = place.address - place.symbol->start;
    return offset ? tl_intern_printf("%s+0x%" G_GINT64_MODIFIER "x", tl_symbol_name(place.symbol),
                                     offset)
                  : tl_symbol_name(place.symbol);
}

const char *tl_lock_name(const TlLock *lock, TlSymbols *symbols)
{
    const char *name = tl_lock_symbol(lock, symbols);
    return name ? name : tl_intern_printf("0x%" G_GINT64_MODIFIER "x", lock->address);
}
