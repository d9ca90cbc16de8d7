#include "symbols/unwind.h"

#include <dwarf.h>
#include <elf.h>

enum { N_REGISTERS = 33, ABI_32_BIT = 1, EXPRESSION_DEPTH = 16 };

typedef struct {
    guint16 machine;
    guint8 word;
    guint8 perf_pc, sp;
    guint8 n_registers;
    const guint8 *perf_numbers; /* for each DWARF register; NULL if they are the same */
} Machine;

static const Machine machines[] = {
    {EM_X86_64, 8, 8, 7, 17,
     (const guint8[]){0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8}},
    {EM_386, 4, 8, 4, 9, (const guint8[]){0, 2, 3, 1, 7, 6, 4, 5, 8}},
    {.machine = EM_AARCH64, .word = 8, .perf_pc = 32, .sp = 31, .n_registers = 32},
    {.machine = EM_ARM, .word = 4, .perf_pc = 15, .sp = 13, .n_registers = 16},
    {.machine = EM_RISCV, .word = 8, .perf_pc = 0, .sp = 2, .n_registers = 32},
};

typedef struct {
    guint64 values[N_REGISTERS];
    guint64 known; /* a bit for each */
} Registers;

typedef struct {
    const Machine *machine;
    TlPayload stack;
    guint64 stack_start, pc, cfa;
    Registers registers;
    gboolean outermost, interrupted; /* @pc is not a return address */
} Walk;

static gboolean load(const Walk *walk, guint64 address, guint64 *value)
{
    guint64 offset = address - walk->stack_start;
    if (offset >= walk->stack.size || walk->stack.size - offset < walk->machine->word)
        return FALSE;
    *value = tl_load_integer(walk->stack.data + offset, walk->machine->word, FALSE);
    return TRUE;
}

static gboolean get_register(const Registers *registers, guint64 number, guint64 *value)
{
    *value = number < N_REGISTERS ? registers->values[number] : 0;
    return number < N_REGISTERS && registers->known >> number & 1;
}

static void set_register(Registers *registers, guint number, guint64 value)
{
    registers->values[number] = value;
    registers->known |= G_GUINT64_CONSTANT(1) << number;
}

static gboolean operand_of(const Walk *walk, const Dwarf_Op *op, guint64 *value)
{
    gboolean numbered = op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31;
    if (numbered || op->atom == DW_OP_bregx || op->atom == DW_OP_regx) {
        gboolean known = get_register(
            &walk->registers, numbered ? (guint64)(op->atom - DW_OP_breg0) : op->number, value);
        *value += numbered ? op->number : op->atom == DW_OP_bregx ? op->number2 : 0;
        return known;
    }
    *value = op->atom == DW_OP_call_frame_cfa ? walk->cfa : (guint64)(op->atom - DW_OP_lit0);
    return op->atom == DW_OP_call_frame_cfa || (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31);
}

static gboolean combine(guint8 atom, guint64 *left, guint64 right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return TRUE;
    case DW_OP_and:
        *left &= right;
        return TRUE;
    case DW_OP_shl:
        *left <<= right % 64;
        return TRUE;
    case DW_OP_ge:
        *left = *left >= right;
        return TRUE;
    default:
        return FALSE;
    }
}

/* Only what compilers, linkers and signal frames use in unwinding rules. */
static gboolean evaluate(const Walk *walk, const Dwarf_Op *ops, size_t n_ops, guint64 *result)
{
    guint64 stack[EXPRESSION_DEPTH + 1] = {0};
    guint depth = 0;
    for (const Dwarf_Op *op = ops; op < ops + n_ops && op->atom != DW_OP_stack_value; op++) {
        if (depth < EXPRESSION_DEPTH && operand_of(walk, op, &stack[depth + 1]))
            depth++;
        else if (op->atom == DW_OP_plus_uconst)
            stack[depth] += op->number;
        else if (depth >= 2 && combine(op->atom, &stack[depth - 1], stack[depth]))
            depth--;
        else if (op->atom != DW_OP_deref || !load(walk, stack[depth], &stack[depth]))
            return FALSE;
    }
    *result = stack[depth];
    return depth > 0;
}

static gboolean step_by_rules(Dwarf_Frame *frame, gpointer data)
{
    Walk *walk = data;
    Dwarf_Op room[3], *ops;
    size_t n_ops;
    bool is_signal;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (dwarf_frame_cfa(frame, &ops, &n_ops) != 0 || !evaluate(walk, ops, n_ops, &walk->cfa))
        return FALSE;
    Registers caller = {0};
    for (guint number = 0; number < walk->machine->n_registers; number++) {
        guint64 value;
        if (dwarf_frame_register(frame, (int)number, room, &ops, &n_ops) != 0)
            continue;
        walk->outermost |= (int)number == return_register && n_ops == 0 && ops;
        gboolean is_value =
            n_ops && (ops[n_ops - 1].atom == DW_OP_stack_value || ops[0].atom == DW_OP_regx);
        /* libdw 0.188 calls some registers undefined that the callee must preserve. */
        if (n_ops ? evaluate(walk, ops, n_ops, &value) && (is_value || load(walk, value, &value))
                  : get_register(&walk->registers, number, &value))
            set_register(&caller, number, value);
    }
    set_register(&caller, walk->machine->sp, walk->cfa);
    walk->registers = caller;
    walk->interrupted = is_signal;
    return !walk->outermost && get_register(&caller, return_register, &walk->pc);
}

static gboolean follows_a_call(const TlPlace *place)
{
    enum { CALL_BYTES = 5, DIRECT_CALL = 0xe8 };
    const guint8 *code =
        place->binary ? tl_binary_bytes(place->binary, place->address - CALL_BYTES, CALL_BYTES)
                      : NULL;
    return code && code[0] == DIRECT_CALL;
}

/* Without its library, a system call's stub can still be left: on x86 it keeps nothing on the
 * stack but the return address. */
static gboolean step_out_of_stub(Walk *walk, TlSymbols *symbols, guint32 program, gint64 time)
{
    guint64 address;
    if (!walk->machine->perf_numbers || !load(walk, walk->stack_start, &address))
        return FALSE;
    TlPlace caller = tl_symbols_user_place(symbols, program, address, time);
    walk->pc = address;
    walk->interrupted = FALSE;
    set_register(&walk->registers, walk->machine->sp, walk->stack_start + walk->machine->word);
    return follows_a_call(&caller);
}

static gboolean sampled_register(const TlClass *class, TlPayload payload, guint perf_number,
                                 guint64 *value)
{
    guint64 mask = tl_slot_element(class, TL_SLOT_REGISTERS, payload, 0, 0),
            bit = G_GUINT64_CONSTANT(1) << perf_number;
    *value = tl_slot_element(class, TL_SLOT_REGISTERS, payload,
                             2 + __builtin_popcountll(mask & (bit - 1)), 0);
    return (mask & bit) != 0;
}

static gboolean start_walk(Walk *walk, const TlClass *class, TlPayload payload)
{
    guint16 kind = class->dialect.architecture & G_MAXUINT16; /* the low half is ELF's number */
    if (kind == EM_X86_64 && tl_slot_element(class, TL_SLOT_REGISTERS, payload, 1, 0) == ABI_32_BIT)
        kind = EM_386;
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++)
        walk->machine = machines[i].machine == kind ? &machines[i] : walk->machine;
    const Machine *machine = walk->machine;
    guint64 value;
    for (guint number = 0; machine && number < machine->n_registers; number++)
        if (sampled_register(class, payload,
                             machine->perf_numbers ? machine->perf_numbers[number] : number,
                             &value))
            set_register(&walk->registers, number, value);
    return machine && sampled_register(class, payload, machine->perf_pc, &walk->pc) &&
           get_register(&walk->registers, machine->sp, &walk->stack_start);
}

gboolean tl_unwind(TlSymbols *symbols, guint32 program, gint64 time, const TlClass *class,
                   TlPayload payload, GArray *chain)
{
    Walk walk = {.stack = tl_slot_bytes(class, TL_SLOT_STACK, payload), .interrupted = TRUE};
    if (!start_walk(&walk, class, payload))
        return FALSE;
    for (guint depth = 0; walk.pc && depth < TL_MAX_STACK_DEPTH; depth++) {
        g_array_append_val(chain, walk.pc);
        guint64 sp = walk.registers.values[walk.machine->sp];
        TlPlace place = tl_symbols_user_place(symbols, program, walk.pc - !walk.interrupted, time);
        gboolean stepped =
            place.binary
                ? tl_binary_use_frame(place.binary, place.address, step_by_rules, &walk) ||
                      (place.debug && !walk.outermost &&
                       walk.registers.values[walk.machine->sp] == sp &&
                       tl_binary_use_frame(place.debug, place.address, step_by_rules, &walk))
                : depth == 0 && step_out_of_stub(&walk, symbols, program, time);
        if (!stepped || (depth > 0 && walk.registers.values[walk.machine->sp] <= sp))
            return walk.outermost;
    }
    return walk.pc == 0;
}
