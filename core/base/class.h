/* An event class: its name and fields, and what they mean in the vocabulary that all readers
 * share. Trackers see only roles and slots. */
#pragma once

#include "base/field.h"

typedef enum {
    TL_ROLE_NONE,
    TL_ROLE_NOTICE, /* not an event: the payload is a TlNotice */
    TL_ROLE_SWITCH, /* from TID to OTHER_TID */
    TL_ROLE_WAKING, /* in the waker's context */
    TL_ROLE_WAKEUP, /* perhaps on the wakee's CPU */
    TL_ROLE_WAKEUP_NEW,
    TL_ROLE_FORK, /* TID makes OTHER_TID */
    TL_ROLE_EXEC, /* TID was OTHER_TID */
    TL_ROLE_EXIT,
    TL_ROLE_FREE,
    TL_ROLE_RENAME,
    TL_ROLE_TASK_DUMP, /* OTHER_PID is the parent */
    /* TID and PID are keys; OTHER_TID and OTHER_PID are the ids to show, and OTHER_NAME is the
     * process's. */
    TL_ROLE_TASK_DECLARATION,
    TL_ROLE_IRQ_DUMP,
    TL_ROLE_SYSCALL_ENTRY,
    TL_ROLE_SYSCALL_EXIT,
    TL_ROLE_IRQ_ENTRY,
    TL_ROLE_VECTOR_ENTRY, /* an interrupt without a handler event, such as the local timer */
    TL_ROLE_IRQ_EXIT,
    TL_ROLE_SOFTIRQ_ENTRY,
    TL_ROLE_SOFTIRQ_EXIT,
    TL_ROLE_TIMER_ENTRY,
    TL_ROLE_TIMER_EXIT,
    TL_ROLE_BLOCK_DONE,
    TL_ROLE_NAME_HINT, /* for a thread that nothing else names */
    TL_ROLE_MAP,       /* a binary at ADDRESS; OFFSET into its file, or else FLAGS if it is PIC */
    TL_ROLE_BUILD_ID,  /* of the binary at ADDRESS */
    TL_ROLE_SAMPLE,
    TL_ROLE_FUNCTION_ENTRY,
    TL_ROLE_FUNCTION_EXIT,
    TL_ROLE_KERNEL_ENTRY, /* function_graph: the function NAME, or at ADDRESS, at depth NUMBER */
    TL_ROLE_KERNEL_EXIT,
    TL_ROLE_MUTEX_REQUEST,
    TL_ROLE_MUTEX_ACQUIRE, /* unless RESULT is an error */
    TL_ROLE_MUTEX_RELEASE,
    TL_ROLE_CONTENTION_BEGIN, /* on a lock of the kernel's own */
    TL_ROLE_CONTENTION_END,
    TL_ROLE_COUNT,
} TlRole;

#define TL_ROLE_BIT(role) (G_GUINT64_CONSTANT(1) << (role))
#define TL_SWITCH_ROLES TL_ROLE_BIT(TL_ROLE_SWITCH)
#define TL_WAKE_ROLES (TL_ROLE_BIT(TL_ROLE_WAKING) | TL_ROLE_BIT(TL_ROLE_WAKEUP))
#define TL_SYSCALL_ROLES (TL_ROLE_BIT(TL_ROLE_SYSCALL_ENTRY) | TL_ROLE_BIT(TL_ROLE_SYSCALL_EXIT))
#define TL_INTERRUPT_ROLES (TL_ROLE_BIT(TL_ROLE_IRQ_EXIT) | TL_ROLE_BIT(TL_ROLE_SOFTIRQ_EXIT))
#define TL_MUTEX_ROLES                                                                             \
    (TL_ROLE_BIT(TL_ROLE_MUTEX_REQUEST) | TL_ROLE_BIT(TL_ROLE_MUTEX_ACQUIRE) |                     \
     TL_ROLE_BIT(TL_ROLE_MUTEX_RELEASE))
#define TL_CONTENTION_ROLES                                                                        \
    (TL_ROLE_BIT(TL_ROLE_CONTENTION_BEGIN) | TL_ROLE_BIT(TL_ROLE_CONTENTION_END))
/* With any of these, a trace may show waits for locks. */
#define TL_LOCK_ROLES (TL_SYSCALL_ROLES | TL_MUTEX_ROLES | TL_CONTENTION_ROLES)
#define TL_FUNCTION_ROLES (TL_ROLE_BIT(TL_ROLE_FUNCTION_ENTRY) | TL_ROLE_BIT(TL_ROLE_FUNCTION_EXIT))
#define TL_KERNEL_CALL_ROLES (TL_ROLE_BIT(TL_ROLE_KERNEL_ENTRY) | TL_ROLE_BIT(TL_ROLE_KERNEL_EXIT))
#define TL_EXACT_CALL_ROLES (TL_FUNCTION_ROLES | TL_KERNEL_CALL_ROLES)

/* Values in a call chain from here up say whose frames follow. */
#define TL_CHAIN_FIRST_MARK ((guint64)-4095)
#define TL_CHAIN_KERNEL ((guint64)-128)
#define TL_CHAIN_USER ((guint64)-512)

typedef enum {
    /* The context in which the event was recorded. */
    TL_SLOT_OWN_TID,
    TL_SLOT_OWN_PID,
    TL_SLOT_OWN_NAMESPACE, /* the inode of the PID namespace */
    TL_SLOT_OWN_NAME,
    TL_SLOT_OWN_CPU,
    TL_SLOT_OWN_FLAGS, /* ftrace's */
    TL_SLOT_PERIOD,
    TL_SLOT_CHAIN,        /* addresses, the innermost first */
    TL_SLOT_KERNEL_CHAIN, /* LTTng records the two parts apart */
    TL_SLOT_USER_CHAIN,
    TL_SLOT_REGISTERS, /* perf's mask of user registers, their ABI, and their values */
    TL_SLOT_STACK,     /* the top of the user stack */
    /* What the event is about. */
    TL_SLOT_TID,
    TL_SLOT_PID,
    TL_SLOT_NAME,
    TL_SLOT_PRIORITY,
    TL_SLOT_STATE,
    TL_SLOT_OTHER_TID,
    TL_SLOT_OTHER_PID,
    TL_SLOT_OTHER_NAME,
    TL_SLOT_OTHER_PRIORITY,
    TL_SLOT_CPU,
    TL_SLOT_NUMBER,
    TL_SLOT_RESULT,
    TL_SLOT_FLAGS,
    TL_SLOT_ADDRESS,
    TL_SLOT_SIZE,
    TL_SLOT_OFFSET,
    TL_SLOT_BUILD_ID,  /* bytes */
    TL_SLOT_ARGUMENTS, /* of a system call that has no named fields */
    TL_SLOT_CALL_TIME, /* on a clock that need not be the trace's */
    TL_SLOT_RETURN_TIME,
    TL_SLOT_COUNT,
} TlSlot;

/* How a tracer and a kernel encode values. */
typedef struct {
    guint32 preempted, dead, idle; /* bits of a switch's STATE; 0 if it has none for that */
    gint32 priority_bias;          /* added to give the kernel's own priority */
    guint32 architecture;          /* for system call numbers; 0 if unknown */
} TlDialect;

typedef struct {
    const char *name, *channel; /* interned, like @detail */
    const char *detail;         /* the name of the system call or interrupt vector, or NULL */
    TlField *fields;
    guint32 n_fields;
    guint16 id;
    guint8 role;
    guint8 virtual_ids; /* OWN_TID and OWN_PID may be those of a container */
    guint8 sideband;    /* informs the model, but is not listed or counted as an event */
    guint8 is_repeat;   /* its events were modelled from another channel that has them too */
    gint16 slots[TL_SLOT_COUNT]; /* indexes into @fields, or -1 */
    TlDialect dialect;
} TlClass;

/* Takes @fields, an array of TlField. The class has no role yet. */
TlClass *tl_class_new(const char *name, const char *channel, GArray *fields);
TlClass *tl_class_copy(const TlClass *class);
void tl_class_free(TlClass *class);
/* An array of TlField that releases their labels. */
GArray *tl_fields_new(void);

/* The name without the kernel subsystem that perf puts before a tracepoint's. Any other prefix is a
 * program's own provider, whose "app:sched_switch" is not the kernel's. */
const char *tl_class_short_name(const TlClass *class);

/* The index of a field, or -1. The event's own fields come before context of the same name. */
int tl_class_find_field(const TlClass *class, const char *name);
TlPayload tl_class_field(const TlClass *class, guint index, TlPayload payload);

static inline gboolean tl_class_has(const TlClass *class, TlSlot slot)
{
    return class->slots[slot] >= 0;
}

static inline gboolean tl_class_has_chain(const TlClass *class)
{
    return tl_class_has(class, TL_SLOT_CHAIN) || tl_class_has(class, TL_SLOT_KERNEL_CHAIN) ||
           tl_class_has(class, TL_SLOT_USER_CHAIN);
}

/* The integer in a slot, or @fallback if the class has none there. */
static inline gint64 tl_slot_integer(const TlClass *class, TlSlot slot, TlPayload payload,
                                     gint64 fallback)
{
    if (class->slots[slot] < 0)
        return fallback;
    const TlField *field = &class->fields[class->slots[slot]];
    if (G_LIKELY(field->offset >= 0 && (guint32)field->offset + field->width <= payload.size))
        return tl_load_integer(payload.data + field->offset, field->width, field->is_signed);
    TlPayload value = tl_class_field(class, class->slots[slot], payload);
    return value.size >= field->width ? tl_load_integer(value.data, field->width, field->is_signed)
                                      : fallback;
}

/* The bytes in a slot; empty if the class has none there. */
static inline TlPayload tl_slot_bytes(const TlClass *class, TlSlot slot, TlPayload payload)
{
    return class->slots[slot] < 0 ? (TlPayload){payload.data, 0}
                                  : tl_class_field(class, class->slots[slot], payload);
}

/* Element @index of an array in a slot, or @fallback. */
gint64 tl_slot_element(const TlClass *class, TlSlot slot, TlPayload payload, guint index,
                       gint64 fallback);

/* Appends "name=value name=value", with the tracer's context last or left out. */
void tl_append_fields(GString *out, const TlClass *class, TlPayload payload, gboolean context);
