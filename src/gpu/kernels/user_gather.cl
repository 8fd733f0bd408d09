/* Merges the parts that a user's kernel has left, one reduction a group, and delivers it. */
#define SUM_LEVELS 3
#define HAS_SUMS 1
#define HAS_PRODUCTS 1
#define CHECKING 1

#include "arith/row.h"
#include "gpu/kernels/user_parts.h"

INLINE void take_spills(LOCAL sb_acc *acc, GLOBAL uint32_t *copies) {
    for (uint32_t k = item_index(); k < SB_ACC_DIGITS; k += item_count()) {
        uint32_t word[2 * SPILL_COPIES];
        int64_t digit = 0;
        UNROLLED (int c = 0; c < 2 * SPILL_COPIES; c++)
            word[c] = copies[c * SB_ACC_DIGITS + k];
        UNROLLED (int c = 0; c < 2 * SPILL_COPIES; c++) {
            digit += c % 2 ? -(int64_t)word[c] : (int64_t)word[c];
            if (word[c]) copies[c * SB_ACC_DIGITS + k] = 0;
        }
        acc->digit[k] = digit;
    }
}

INLINE void complete_sum(LOCAL sb_acc *acc, user_sum_part part) {
    acc->uncarried = 0;
    UNROLLED (int k = 0; k < SUM_LEVELS; k++) {
        const number x = number_of(SB_F64, part.level[k]);
        digits_deposit(acc, x.negative, x.significand, x.exponent);
    }
    acc->count = part.count;
    acc->minus_zeros = part.level[0] == F64_SIGN && !(part.flags & NOT_MINUS_ZERO) ? part.count : 0;
    acc->specials = (uint32_t)part.flags & SPECIALS;
}

/* Gives faults. */
INLINE uint32_t deliver(LOCAL outcome *o, user_heading h, GLOBAL char *out,
                        const gather_params *p) {
    if (p->how == GATHER_OUTCOME) {
        ((GLOBAL outcome *)out)[group_index()] = *o;
        return 0;
    }
    if (p->how == GATHER_ROW)
        return row_add((GLOBAL int64_t *)out, (int)p->words, &o->acc, &o[1].acc);
    const sb_type type = (sb_type)h.type;
    const bool updates = p->how == GATHER_UPDATE;
    uint64_t bits = updates ? extend_sign(type, load_element(out, 0, type_size(type))) : 0;
    const bool decided = outcome_round(o, (sb_op)h.op, type, updates, &bits);
    store_element(out, 0, type_size(type), bits);
    return decided ? 0 : FAULT_ONE_PASS;
}

KERNEL void run(const GLOBAL user_part *parts, GLOBAL uint32_t *spills, GLOBAL char *out,
                GLOBAL gpu_control *control, const gather_params p) {
    SHARED user_part room[GATHER_ROOM];
    SHARED outcome outcomes[2];
    const GLOBAL user_part *row = parts + (size_t)(p.first + group_index()) * (p.groups + 1);
    const user_heading h = row->heading;
    const outcome_kind kind = outcome_kind_of((sb_op)h.op, (sb_type)h.type);
    user_part part = row[item_index() < p.groups ? 1 + item_index() : 1];
    NOT_UNROLLED (uint32_t k = item_index() + item_count(); k < p.groups; k += item_count())
        part = part_merge(part, row[1 + k], h, spills);
    part = merge_group(part, item_count() < p.groups ? item_count() : p.groups, h, spills, room);
    if (kind == BY_DIGITS) take_spills(&outcomes->acc, spills + (size_t)h.sum * SPILL_WORDS);
    group_barrier();
    if (item_index() != 0) return;
    if (kind == BY_DIGITS) complete_sum(&outcomes->acc, part.sum);
    if (kind == BY_LIMBS) outcomes->product = part.product;
    if (kind == BY_FOLDING) outcomes->total = part.total;
    if (h.op == FIRST_STRAY) outcomes->first_stray = part.first_stray;
    report_faults(control, p.report, deliver(outcomes, h, out + p.offset, &p));
}
