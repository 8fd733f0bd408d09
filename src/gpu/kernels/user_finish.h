/* The kernel round a printed program. Each group leaves a part of each reduction, for
 * user_gather.cl.
 *
 * A short body that changes no memory is run on BATCH indices with no branch between them, so that
 * all their loads are in flight at once, and again carefully if a sum lost something. */
#ifndef SB_GPU_KERNELS_USER_FINISH_H
#define SB_GPU_KERNELS_USER_FINISH_H

#define NO_SCALAR(k, word, T)
#define NO_FOLD(slot, op, type, T)
#define NO_PRODUCT(slot, type)
#define SUMS(X) REDUCTIONS(NO_FOLD, X, NO_PRODUCT)

#define COUNT_ARRAY(k, word, E, number) +1
#define COUNT_OTHER(k, word, number) +1
enum {
    BUFFERS = 0 PARAMETERS(NO_SCALAR, COUNT_ARRAY, COUNT_OTHER, COUNT_OTHER),
    ROWS = REDUCTION_COUNT + CHECKING
};

typedef struct {
    int64_t first;
    uint64_t n, word[WORDS + (CHECKING ? BUFFERS : 0) + 1];
} user_params;

#define START_FOLD(slot, op, type, T) s.r##slot = T##_of_word(fold_identity(op, type));
#define START_SUM(slot, type, sum, has_products) \
    s.r##slot = MAKE(running_sum){sum_part_empty(), spills_of(spills, sum), 0, true};
#define START_PRODUCT(slot, type) limbs_init(&s.r##slot.head, s.r##slot.limb, SB_PRODUCT_LIMBS);

#define HURRY(slot, type, sum, has_products) quick.r##slot.careful = false, quick.r##slot.lost = 0;
#define HAS_LOST(slot, type, sum, has_products) | quick.r##slot.lost
#define TAKE_CARE(slot, type, sum, has_products) quick.r##slot.careful = true;

INLINE bool take_batch(const arguments *a, state *s, int64_t i, int64_t apart) {
    state quick = *s;
    SUMS(HURRY)
    UNROLLED (int k = 0; k < BATCH; k++)
        one_index(a, &quick, i + k * apart);
    if (UNLIKELY(0 SUMS(HAS_LOST))) return false;
    SUMS(TAKE_CARE)
    *s = quick;
    return true;
}

#define HEAD_FOLD(slot, op, type, T) {op, type, 0},
#define HEAD_SUM(slot, type, sum, has_products) {SB_SUM, type, sum},
#define HEAD_PRODUCT(slot, type) {SB_PROD, type, 0},
TABLE user_heading headings[] = {
    REDUCTIONS(HEAD_FOLD, HEAD_SUM, HEAD_PRODUCT){FIRST_STRAY, SB_I64, 0}};

#define END_FOLD(slot, op, type, T) own[slot].total = T##_to_word(s.r##slot);
#define END_SUM(slot, type, number, has_products) own[slot].sum = s.r##slot.part;
#define END_PRODUCT(slot, type) own[slot].product = s.r##slot;

#define ARRAY_BUFFER(k, word, E, number) GLOBAL char *buffer##number,
#define OTHER_BUFFER(k, word, number) GLOBAL char *buffer##number,

KERNEL_OF_ANY_SIZE void run(PARAMETERS(NO_SCALAR, ARRAY_BUFFER, OTHER_BUFFER, OTHER_BUFFER)
                                GLOBAL user_part *parts,
                            GLOBAL uint32_t *spills, GLOBAL gpu_control *control UNUSED,
                            const user_params p) {
    const uint64_t *words = p.word;
    const arguments a = ARGUMENTS;
    state s;
    s.first_stray = MAKE(stray){0, 0, 0};
    REDUCTIONS(START_FOLD, START_SUM, START_PRODUCT)
    const share mine = my_share(p.n);
    for (int64_t k = mine.from; k < mine.to; k += BATCH * mine.step) {
        if (BATCH > 1 && LIKELY(k + (BATCH - 1) * mine.step < mine.to &&
                                take_batch(&a, &s, p.first + k, mine.step)))
            continue;
        NOT_UNROLLED (int d = 0; d < BATCH && k + d * mine.step < mine.to; d++)
            one_index(&a, &s, p.first + k + d * mine.step);
    }

#if REDUCTION_COUNT || CHECKING
    SHARED user_part room[GATHER_ROOM];
    user_part own[REDUCTION_COUNT + 1];
    REDUCTIONS(END_FOLD, END_SUM, END_PRODUCT)
    own[REDUCTION_COUNT].first_stray = s.first_stray;
    for (int slot = 0; slot < ROWS; slot++) {
        const user_part part = merge_group(own[slot], item_count(), headings[slot], spills, room);
        GLOBAL user_part *row = parts + (size_t)slot * (group_count() + 1);
        if (item_index() == 0) row[1 + group_index()] = part;
        if (item_index() == 0 && group_index() == 0) row->heading = headings[slot];
    }
#endif
}

#endif
