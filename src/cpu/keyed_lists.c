#include "cpu/keyed_lists.h"

#include "arith/running.h"
#include "cpu/keyed_estimate.h"
#include "cpu/keyed_tiles.h"
#include "cpu/keyed_writers.h"
#include "cpu/threads.h"

#include <stdlib.h>

/* Links count from 1, and 0 ends a list. The digits of `sum` are zero before and after. */
INLINE uint64_t sum_of_list(const listed_term *term, size_t link, running_sum *sum,
                            sb_type result) {
    uint64_t nonzero = 0, other_than_minus_zero = 0;
    uint32_t seen = SEEN_TERM;
    for (; link; link = term[link - 1].link) {
        const uint64_t bits = term[link - 1].bits;
        const number x = number_of(SB_F64, bits);
        const int64_t flip = (int64_t)bits >> 63;
        other_than_minus_zero |= bits ^ F64_SIGN;
        if (UNLIKELY(!(~bits & F64_INFINITY))) {
            seen |= special_flag(x);
            continue;
        }
        nonzero = running_put(sum->digit, nonzero,
                              running_cut(((int64_t)x.significand ^ flip) - flip, x.exponent));
    }
    sum->nonzero = nonzero;
    if (other_than_minus_zero) seen |= SEEN_OTHER_THAN_MINUS_ZERO;
    uint64_t bits = running_result(sum, seen, format_of(result));
    UNROLLED (size_t k = 0; k < RUNNING_DIGITS; k += 3)
        memset(sum->digit + k, 0, 3 * sizeof *sum->digit);
    return bits;
}

void sb_keyed_sum_lists(listed_term *term, size_t n, uint64_t *sum, size_t count, sb_type result) {
    running_sum running;
    running_clear(&running);
    memset(sum, 0, count * sizeof *sum);
    for (size_t i = 0; i < n; i++) {
        uint32_t bin = term[i].link;
        term[i].link = (uint32_t)sum[bin];
        sum[bin] = i + 1;
    }
    for (size_t bin = 0; bin < count; bin++) {
        if (sum[bin]) sum[bin] = sum_of_list(term, sum[bin], &running, result);
    }
}

typedef struct {
    running_sum sum;
    uint32_t seen;
} open_bin;

/* The same, with an accumulator for each bin. Each link of a long list would be a wait for the
 * cache. Once a term is not finite, the sum is not read. */
static void sum_side_by_side(const listed_term *term, size_t n, open_bin *bin, uint64_t *sum,
                             size_t count, sb_type result) {
    memset(bin, 0, count * sizeof *bin);
    for (size_t i = 0; i < n; i++) {
        const number x = number_of(SB_F64, term[i].bits);
        bin[term[i].link].seen |= seen_in(x);
        running_add(&bin[term[i].link].sum, x, false);
    }
    for (size_t k = 0; k < count; k++)
        sum[k] = running_result(&bin[k].sum, bin[k].seen, format_of(result));
}

/* Lists are followed at random, so the terms are first sorted into buckets of neighbouring bins,
 * each of which fits in a cache. With more than LONGEST_LIST terms a bin, rows take less time, and
 * much less memory. */
enum { LONGEST_LIST = 128, LONG_LIST = 24, BUCKET_TERMS = 1 << 13, MOST_BUCKETS = 1 << 11 };

typedef struct {
    bin_table estimates;
    sb_type result;
    int shift; /* from a bin to its bucket */
    size_t buckets, parts;
    size_t
        *place; /* for each part and bucket: its terms, then where they go, then where they end */
    listed_term *term;
    uint64_t *sum;  /* a bucket's worth for each part */
    open_bin *open; /* the same, or NULL if lists are short */
} sorting;

static void count_terms(void *context, size_t part, const keyed_block *block) {
    const sorting s = *(const sorting *)context;
    const keyed_block b = *block;
    size_t *count = s.place + part * s.buckets;
    for (size_t i = 0; i < b.n; i++)
        count[word_at(b.index, i) >> s.shift]++;
}

/* Gives how many terms there are. */
static size_t counts_to_places(sorting *s) {
    size_t total = 0;
    for (size_t bucket = 0; bucket < s->buckets; bucket++) {
        for (size_t part = 0; part < s->parts; part++) {
            size_t *place = &s->place[part * s->buckets + bucket], count = *place;
            *place = total;
            total += count;
        }
    }
    return total;
}

static void place_terms(void *context, size_t part, const keyed_block *block) {
    enum { AHEAD = 6 }; /* terms, to the next cache line */
    const sorting s = *(const sorting *)context;
    const keyed_block b = *block;
    size_t *place = s.place + part * s.buckets;
    for (size_t i = 0; i < b.n; i++) {
        uint64_t bin = word_at(b.index, i), bucket = bin >> s.shift;
        listed_term *to = s.term + place[bucket]++;
        __builtin_prefetch(to + AHEAD, 1, 2);
        *to = (listed_term){word_at(b.x, i), (uint32_t)(bin - (bucket << s.shift))};
    }
}

static void settle_bucket(const sorting *s, size_t bucket, size_t part) {
    uint64_t *sum = s->sum + (part << s->shift);
    const size_t *end = s->place + (s->parts - 1) * s->buckets;
    const size_t from = bucket ? end[bucket - 1] : 0, first = bucket << s->shift;
    const size_t count = min_size((size_t)1 << s->shift, s->estimates.count - first);
    if (from == end[bucket]) return;
    const size_t n = end[bucket] - from;
    if (s->open && n / LONG_LIST >= count) {
        sum_side_by_side(s->term + from, n, s->open + (part << s->shift), sum, count, s->result);
    } else {
        sb_keyed_sum_lists(s->term + from, n, sum, count, s->result);
    }
    sb_estimates_take(&s->estimates, first, count, sum, sizeof *sum);
}

static void settle_parts(void *context, size_t from, size_t to) {
    const sorting *s = context;
    for (size_t k = s->buckets * from / s->parts; k < s->buckets * to / s->parts; k++)
        settle_bucket(s, k, from);
}

static bool sort_and_settle(sorting *s, const sb_keyed_plan *plan, const uint8_t *wanted) {
    keyed_walk walk = {plan, wanted, false, s->parts, count_terms, s, false};
    sb_keyed_walk(&walk);
    size_t terms = counts_to_places(s);
    s->term = terms <= UINT32_MAX ? sb_keyed_allocate((terms + 8) * sizeof *s->term) : NULL;
    if (!s->term) return false;
    walk.take = place_terms;
    sb_keyed_walk(&walk);
    s->parts > 1 ? sb_parallel_for(s->parts, s->parts, settle_parts, s) : settle_parts(s, 0, 1);
    free(s->term);
    return true;
}

bool sb_estimates_settle_by_lists(const bin_table *estimates, const sb_keyed_plan *plan,
                                  const uint8_t *wanted, sb_type result) {
    const size_t terms = plan->n * plan->width, last = estimates->count - 1;
    if (terms / LONGEST_LIST > estimates->count) return false;
    sorting s = {*estimates, result, .parts = threads_for(min_size(terms, SIZE_MAX / 64) * 64)};
    while (last >> s.shift >= min_size(MOST_BUCKETS, max_size(terms, last) / BUCKET_TERMS + 1))
        s.shift++;
    s.buckets = (last >> s.shift) + 1;
    s.place = calloc(s.parts * s.buckets, sizeof *s.place);
    s.sum = malloc((s.parts << s.shift) * sizeof *s.sum);
    if (terms / LONG_LIST > last) s.open = malloc((s.parts << s.shift) * sizeof *s.open);
    bool done = s.shift <= 32 && s.place && s.sum && sort_and_settle(&s, plan, wanted);
    free(s.place), free(s.sum), free(s.open);
    return done;
}
