/* The loops round a printed program on the CPU, and the module that exports them. */
#ifndef SB_CPU_USER_FINISH_H
#define SB_CPU_USER_FINISH_H

#if IN_PIECES
#define AND_FRAME , own->frame
#define FRAME_BYTES ((sizeof(frame) + 63) / 64 * 64)
#else
#define AND_FRAME
#define FRAME_BYTES 0
#endif

#define NOTHING(...)

#ifndef WIDTH
#define TAKE_FOLD(slot, op, type, T) s.r##slot = T##_of_word(own->outcomes[slot].total);
#define TAKE_SUM(slot, type, sum, has_products) s.r##slot = own->lists + (sum);
#define GIVE_FOLD(slot, op, type, T) own->outcomes[slot].total = T##_to_word(s.r##slot);
#define TAKE_PRODUCT(slot, type) s.r##slot = own->outcomes[slot].product;
#define GIVE_PRODUCT(slot, type) own->outcomes[slot].product = s.r##slot;

static void run(const uint64_t *words, const user_thread *own, int64_t from, int64_t to) {
    const arguments a = ARGUMENTS;
    state s;
    s.first_stray = own->outcomes[REDUCTION_COUNT].first_stray;
    REDUCTIONS(TAKE_FOLD, TAKE_SUM, TAKE_PRODUCT)
    for (int64_t i = from; i < to; i++)
        one_index(&a, &s, i AND_FRAME);
    REDUCTIONS(GIVE_FOLD, NOTHING, GIVE_PRODUCT)
    own->outcomes[REDUCTION_COUNT].first_stray = s.first_stray;
}

#else
/* An operator that can take a term twice starts each lane from the total so far. */
#define IS_IDEMPOTENT(op) ((op) != SB_SUM && (op) != SB_PROD && (op) != SB_XOR)
#define START_FOLD(slot, op, type, T)         \
    UNROLLED (int way = 0; way < WAYS; way++) \
        s.r##slot[way] = v##T##_spread(       \
            T##_of_word(IS_IDEMPOTENT(op) ? own->outcomes[slot].total : fold_identity(op, type)));
#define END_FOLD(slot, op, type, T)                                                             \
    {                                                                                           \
        UNROLLED (int way = 1; way < WAYS; way++)                                               \
            s.r##slot[0] = v##T##_merge(op, s.r##slot[0], s.r##slot[way]);                      \
        const uint64_t total = T##_to_word(v##T##_total(op, s.r##slot[0]));                     \
        own->outcomes[slot].total =                                                             \
            IS_IDEMPOTENT(op) ? total : fold_merge(op, type, own->outcomes[slot].total, total); \
    }
#define START_SUM(slot, list, has_products)             \
    s.book##slot = (lanes_book *)own->lists[list].book; \
    lanes_sum_start(&s.r##slot, s.book##slot, own->lists + (list), has_products);
#define END_SUM(slot, list, has_products) lanes_sum_finish(&s.r##slot, s.book##slot, has_products);
#define START_LIST(slot, list, T) lanes_list_open(&s.r##slot, own->lists + (list), sizeof(T));
#define END_LIST(slot, list, T) lanes_list_close(&s.r##slot, sizeof(T));

INLINE bool agrees_at(const arguments *a, int64_t i, const uint64_t *facts) {
    uint64_t there[ASSUMPTIONS + 1], differs = 0;
    assume(a, i, there);
    UNROLLED (int k = 0; k < ASSUMPTIONS; k++)
        differs |= facts[k] ^ there[k];
    return !differs;
}

/* How many indices, from the first of n, can be taken as one range. */
static NOINLINE UNUSED int64_t regular_length(const uint64_t *words, const user_thread *own,
                                              int64_t from, int64_t n) {
    const arguments a = ARGUMENTS;
    uint64_t facts[ASSUMPTIONS + 1];
    assume(&a, from, facts);
    int64_t known = 1, most = n < INT64_C(1) << 40 ? n : INT64_C(1) << 40;
    /* The whole first, and then either end, where boundaries are. */
    for (int turn = 0; known < most; turn++) {
        int64_t tried = turn == 1 ? known + 1 : turn < 3 ? most : most - (most - known) / 2;
        if (agrees_at(&a, from + tried - 1, facts)) {
            known = tried;
        } else {
            most = tried - 1;
        }
    }
    return known;
}

/* A range of this many indices repays a short vector that aligns the others. */
enum { WORTH_ALIGNING = 16 * WIDTH };

/* The greater of two floats is minus the lesser of their negatives. With a total kept negated from
 * one turn of a loop to the next, a compiler sees that its negations cancel. */
#define vtruth_neg(a) (a)
#define NEGATE(slot, op, type, T)                          \
    if ((op) == SB_MAX && type_is_float(type)) {           \
        UNROLLED (int way = 0; way < WAYS; way++)          \
            s->r##slot[way] = v##T##_neg(s->r##slot[way]); \
    }
INLINE void negate_maxima(vstate *s){IN_LANES(NEGATE, NOTHING, NOTHING)}

#if !ESTIMATES
#define all_estimated all_lanes
#define some_estimated some_lanes
#endif

INLINE void walk(const uint64_t *words, const user_thread *own, const arguments *a, vstate *s,
                 int64_t from, int64_t to, const bool estimates) {
    for (int64_t i = from, end = ASSUMPTIONS ? from : to; i < to;) {
        if (ASSUMPTIONS && i == end) end += regular_length(words, own, i, to - i);
        int64_t some = end - i >= WORTH_ALIGNING ? (int64_t)(-main_place(a, i) % WIDTH) : 0;
        if (some == 0) {
#if !IN_PIECES
            negate_maxima(s);
            for (; i <= end - WAYS * WIDTH; i += WAYS * WIDTH) {
                negate_maxima(s);
                estimates ? all_estimated(a, s, i) : all_lanes(a, s, i);
                negate_maxima(s);
            }
            negate_maxima(s);
#endif
            some = end - i < WIDTH ? end - i : WIDTH;
        }
        if (some > 0)
            estimates ? some_estimated(a, s, i, some AND_FRAME)
                      : some_lanes(a, s, i, some AND_FRAME);
        i += some;
    }
}

static void run(const uint64_t *words, const user_thread *own, int64_t from, int64_t to) {
    const arguments a = ARGUMENTS;
    vstate s;
    IN_LANES(START_FOLD, START_SUM, START_LIST)
#if LATE_INPUTS
    s.late = 0;
#endif
    walk(words, own, &a, &s, from, to, false);
#if LATE_INPUTS
    catch_up(a, &s);
#endif
    IN_LANES(END_FOLD, END_SUM, END_LIST)
}
#endif

#if ESTIMATES
#define START_ESTIMATE(slot, op, rough, bits) estimate_start(&s.e##slot, op);
#define END_ESTIMATE(slot, op, rough, bits) \
    own->estimates[slot] = estimate_finish(&s.e##slot, op, rough, bits);

static void run_estimating(const uint64_t *words, const user_thread *own, int64_t from,
                           int64_t to) {
    const arguments a = ARGUMENTS;
    vstate s;
    IN_LANES(START_FOLD, NOTHING, NOTHING)
    ESTIMATED(START_ESTIMATE)
    walk(words, own, &a, &s, from, to, true);
    IN_LANES(END_FOLD, NOTHING, NOTHING)
    ESTIMATED(END_ESTIMATE)
}
#else
#define run_estimating NULL
#endif

/* Sums that a compiler gets wrong if it fuses, reorders, or takes it that there is no NaN. */
static bool is_sound(void) {
    static const volatile double given[] = {1 + 0x1p-30, 1, 0x1p-60, __builtin_nan("")};
    const double near_one = given[0], one = given[1], small = given[2], nan = given[3];
    return near_one * near_one - one == 0x1p-29 && (one + small) - one == 0 && nan != nan;
}

__attribute__((visibility("default")))
const user_module module = {&services, is_sound, run, run_estimating, FRAME_BYTES};

#endif
