// Capstone 4 marks reads and writes wrongly on AArch64 (cmp writes its first operand), so only its
// operand lists are used, and their roles come from mnemonics.c.
#include "bench/arm/decode.h"

#include "base/memory.h"
#include "bench/arm/mnemonics.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t number;
    int bytes;   // of the part that it names
    int element; // bytes in one of its numbers
    bool is_float, is_vector, is_lane;
} Register;

// An instruction's registers, in the order written.
typedef struct {
    int count; // before the address, if it has one
    Register registers[8];
    uint8_t base, index;
    bool writeback;
    bool any_float, any_general, any_vector;
    int widest;
    InstructionClass alu; // what a shifted or extended operand makes of an addition
} Operands;

static int letter_bytes(char letter) {
    return letter == 'b'          ? 1
           : letter == 'h'        ? 2
           : strchr("sw", letter) ? 4
           : letter == 'q'        ? 16
                                  : 8;
}

// A vector's shape is read from the text, where Capstone has it for every alias too.
static void read_shape(Register *reg, const char *name, const char *text) {
    char prefix[8];
    snprintf(prefix, sizeof prefix, "%s.", name);
    const char *found = strstr(text, prefix);
    if (!found) return;
    char *letter;
    int count = (int)strtol(found + strlen(prefix), &letter, 10);
    reg->element = letter_bytes(*letter);
    reg->bytes = reg->element * (count ? count : 1);
    reg->is_vector = count > 0;
}

static Register read_register(const Decoder *decoder, unsigned id) {
    Register reg = {.number = REGISTER_NONE, .bytes = 8};
    const char *name = id ? decoder->libraries->cs_reg_name(decoder->handle, id) : NULL;
    if (!name) return reg;
    if (id == ARM64_REG_X29 || id == ARM64_REG_X30) {
        reg.number = id == ARM64_REG_X29 ? 29 : REGISTER_LINK;
    } else if (id == ARM64_REG_SP || id == ARM64_REG_WSP) {
        reg.number = REGISTER_STACK;
    } else {
        reg.bytes = reg.element = letter_bytes(name[0]);
        reg.is_float = !strchr("wx", name[0]);
        if (id == ARM64_REG_WZR || id == ARM64_REG_XZR) return reg;
        reg.number = (uint8_t)(strtol(name + 1, NULL, 10) % 32 + (reg.is_float ? REGISTER_V0 : 0));
    }
    return reg;
}

static void add_register(const Decoder *decoder, const cs_insn *found, const cs_arm64_op *operand,
                         Operands *operands) {
    Register reg = read_register(decoder, operand->reg);
    if (operand->reg >= ARM64_REG_V0 && operand->reg <= ARM64_REG_V31) {
        read_shape(&reg, decoder->libraries->cs_reg_name(decoder->handle, operand->reg),
                   found->op_str);
        reg.is_lane = operand->vector_index >= 0;
    }
    operands->registers[operands->count++] = reg;
    operands->any_float |= reg.is_float;
    operands->any_general |= !reg.is_float;
    operands->any_vector |= reg.is_vector;
    if (reg.bytes > operands->widest) operands->widest = reg.bytes;
    if (operand->ext != ARM64_EXT_INVALID)
        operands->alu = CLASS_ALU_SHIFTED;
    else if (operand->shift.type != ARM64_SFT_INVALID)
        operands->alu = operand->shift.type == ARM64_SFT_LSL && operand->shift.value <= 4
                            ? CLASS_ALU_SCALED
                            : CLASS_ALU_SHIFTED;
}

static Operands read_operands(const Decoder *decoder, const cs_insn *found) {
    const cs_arm64 *detail = &found->detail->arm64;
    Operands operands = {.base = REGISTER_NONE, .index = REGISTER_NONE, .alu = CLASS_ALU};
    for (int i = 0; i < detail->op_count && i < COUNT_OF(operands.registers); i++) {
        const cs_arm64_op *operand = &detail->operands[i];
        if (operand->type == ARM64_OP_REG) add_register(decoder, found, operand, &operands);
        if (operand->type != ARM64_OP_MEM) continue;
        operands.base = read_register(decoder, operand->mem.base).number;
        operands.index = read_register(decoder, operand->mem.index).number;
        operands.writeback = detail->writeback;
        break;
    }
    return operands;
}

// Past the capacity, the last of a list of registers stands for those before it.
static void append(uint8_t *list, int capacity, uint8_t number) {
    int i = 0;
    while (i < capacity - 1 && list[i] != REGISTER_NONE) i++;
    list[i] = number;
}

static uint8_t as_result(const Register *reg) {
    return reg->number == REGISTER_NONE ? REGISTER_SINK : reg->number;
}

static int bytes_moved(const char *name, InstructionClass timing, const Register *reg) {
    char last = name[strlen(name) - 1];
    if (reg->is_float) return timing == CLASS_LOAD_LANE ? reg->element : reg->bytes;
    return strchr("bhw", last) ? letter_bytes(last) : reg->bytes;
}

static void decode_access(const char *name, const Mnemonic *mnemonic, const Operands *operands,
                          Instruction *out) {
    bool is_store = mnemonic->timing >= CLASS_STORE;
    int first = mnemonic->traits & HAS_STATUS ? 1 : 0;
    const Register *data = &operands->registers[first];
    out->group = is_store ? GROUP_STORE : GROUP_LOAD;
    out->bytes = (uint8_t)((operands->count - first) * bytes_moved(name, mnemonic->timing, data));
    out->sources[0] = operands->base;
    out->sources[1] = operands->index;
    if (operands->writeback) out->writeback = operands->base;
    if (first) out->results[0] = as_result(&operands->registers[0]);
    for (int i = first; i < operands->count && i < COUNT_OF(out->results); i++) {
        if (is_store || data->is_lane) append(out->late, 2, operands->registers[i].number);
        if (!is_store) out->results[i] = as_result(&operands->registers[i]);
    }
    if (!data->is_float) return;
    if (data->is_lane && !is_store) out->timing = CLASS_LOAD_LANE;
    if (out->bytes > 8 && out->timing == CLASS_LOAD_FLOAT) out->timing = CLASS_LOAD_VECTOR;
    if (out->bytes > 8 && is_store) out->timing = CLASS_STORE_VECTOR;
    out->repeat =
        (uint8_t)(out->timing == CLASS_LOAD_LANE ? operands->count : (out->bytes + 15) / 16);
}

static InstructionClass float_class(InstructionClass timing, const Operands *operands) {
    const Register *first = &operands->registers[0];
    if (operands->any_general) {
        if (timing == CLASS_FLOAT_CONVERT)
            return first->is_float ? CLASS_CONVERT_TO_FLOAT : CLASS_CONVERT_TO_INTEGER;
        return first->is_float ? CLASS_MOVE_TO_FLOAT : CLASS_MOVE_TO_INTEGER;
    }
    if ((timing == CLASS_FLOAT_DIVIDE32 || timing == CLASS_FLOAT_SQRT32) && first->element == 8)
        timing++;
    if (operands->widest == 16 && timing >= CLASS_FLOAT_SIMPLE && timing <= CLASS_FLOAT_SQRT64)
        timing += CLASS_VECTOR_SIMPLE - CLASS_FLOAT_SIMPLE;
    return timing;
}

static void choose_class(const Mnemonic *mnemonic, const Operands *operands, Instruction *out) {
    InstructionClass timing = mnemonic->timing;
    out->group = GROUP_INTEGER;
    if (operands->any_float) {
        out->group = operands->any_vector ? GROUP_VECTOR : GROUP_FLOAT;
        timing = float_class(timing, operands);
    } else if (timing == CLASS_ALU) {
        timing = operands->alu;
    } else if (timing == CLASS_MULTIPLY32 && operands->registers[1].bytes == 8) {
        timing = CLASS_MULTIPLY64;
    } else if (timing == CLASS_BRANCH) {
        out->group = GROUP_BRANCH;
    } else if (timing == CLASS_NOP || timing == CLASS_BARRIER) {
        out->group = GROUP_SYSTEM;
    }
    out->timing = (uint8_t)timing;
}

static void assign_registers(const char *name, const Mnemonic *mnemonic, const Operands *operands,
                             Instruction *out) {
    unsigned traits = mnemonic->traits;
    const Register *first = &operands->registers[0];
    int from = 0, to = operands->count;
    if (!(traits & NO_RESULT) && to > 0) {
        out->results[0] = as_result(first);
        bool edits_bits = to == 1 && (strcmp(name, "bic") == 0 || strcmp(name, "orr") == 0);
        from = traits & MERGES || first->is_lane || edits_bits ? 0 : 1;
    }
    if (traits & ACCUMULATES)
        out->late[0] = to == 4 ? operands->registers[--to].number : first->number;
    uint8_t *list = out->flow == FLOW_NEXT ? out->sources : out->late;
    int capacity = out->flow == FLOW_NEXT ? COUNT_OF(out->sources) : COUNT_OF(out->late);
    for (int i = from; i < to; i++) append(list, capacity, operands->registers[i].number);
    if (traits & READS_FLAGS) append(list, capacity, REGISTER_FLAGS);
    if (traits & SETS_FLAGS) out->results[1] = REGISTER_FLAGS;
    if (out->flow == FLOW_RETURN && to == 0) out->late[0] = REGISTER_LINK;
    if (out->flow == FLOW_CALL || out->flow == FLOW_INDIRECT_CALL) out->results[0] = REGISTER_LINK;
}

// Unicorn runs code with a kernel's rights, so what Linux forbids is found here. System
// instructions open to programs have op1 = 3, and Linux also answers reads of the ID registers.
static bool is_privileged(uint32_t word) {
    bool is_system = word >> 22 == 0x354;
    bool reads_id = word >> 12 == 0xd5380;
    bool is_wfi = word == 0xd503207f, is_eret = (word & 0xffdff000) == 0xd69f0000;
    bool is_exception = word >> 24 == 0xd4, is_svc = (word & 0xffe0001f) == 0xd4000001;
    bool is_brk = (word & 0xffe0001f) == 0xd4200000;
    return (is_system && (word >> 16 & 7) != 3 && !reads_id) || is_wfi || is_eret ||
           (is_exception && !is_svc && !is_brk);
}

bool decoder_open(Decoder *decoder, const Libraries *libraries, Error *error) {
    *decoder = (Decoder){.libraries = libraries};
    if (libraries->cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &decoder->handle) != CS_ERR_OK)
        return error_set(error, "this build of Capstone cannot decode AArch64");
    libraries->cs_option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
    return true;
}

void decoder_close(Decoder *decoder) {
    if (decoder->handle) decoder->libraries->cs_close(&decoder->handle);
}

static cs_insn *disassemble(const Decoder *decoder, uint32_t word) {
    cs_insn *found;
    size_t count =
        decoder->libraries->cs_disasm(decoder->handle, (const uint8_t *)&word, 4, 0, 1, &found);
    return count ? found : NULL;
}

Instruction decoder_decode(const Decoder *decoder, uint32_t word) {
    Instruction out = {.timing = CLASS_ALU,
                       .group = GROUP_UNKNOWN,
                       .repeat = 1,
                       .writeback = REGISTER_SINK,
                       .privileged = is_privileged(word)};
    memset(out.sources, REGISTER_NONE, sizeof out.sources);
    memset(out.late, REGISTER_NONE, sizeof out.late);
    memset(out.results, REGISTER_SINK, sizeof out.results);
    cs_insn *found = disassemble(decoder, word);
    if (!found) return out;
    Operands operands = read_operands(decoder, found);
    const Mnemonic *mnemonic = mnemonic_find(found->mnemonic, operands.any_float);
    // Capstone 5 names the hints that guard returns and branches, which these cores skip.
    if (!mnemonic && (word & 0xfffff01f) == 0xd503201f) mnemonic = mnemonic_find("hint", false);
    if (mnemonic) {
        out.timing = (uint8_t)mnemonic->timing;
        out.flow = (uint8_t)mnemonic->flow;
        if (mnemonic->timing >= CLASS_LOAD && mnemonic->timing <= CLASS_STORE_VECTOR) {
            decode_access(found->mnemonic, mnemonic, &operands, &out);
        } else {
            choose_class(mnemonic, &operands, &out);
            assign_registers(found->mnemonic, mnemonic, &operands, &out);
        }
    }
    decoder->libraries->cs_free(found, 1);
    return out;
}

InstructionText decoder_text(const Decoder *decoder, uint32_t word) {
    InstructionText result;
    cs_insn *found = disassemble(decoder, word);
    if (found) {
        snprintf(result.text, sizeof result.text, "%.15s%s%.46s", found->mnemonic,
                 *found->op_str ? " " : "", found->op_str);
        decoder->libraries->cs_free(found, 1);
    } else {
        snprintf(result.text, sizeof result.text, ".inst 0x%08x", word);
    }
    return result;
}
