/* Adds the terms of a plan to a table. */
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/keyed_tiles.h"
#include "cpu/keyed_writers.h"

/* The first terms may be unlike the rest, so the sample comes from all over. */
bool sb_keyed_sample(sb_cpu_bins *bins, const sb_keyed_plan *p) {
    enum { FEWEST = 15, MOST = 255, TERMS_A_PROBE = 2048, SCRAMBLE = 1601 };
    size_t terms = p->n * p->width;
    if (terms <= KEYED_BLOCK) return false;
    size_t probes = min_size(max_size(FEWEST, terms / TERMS_A_PROBE), MOST);
    block_room room;
    uint64_t sample[MOST];
    keyed_block found = {.x = sample, .type = word_type(p->x.type)};
    for (size_t k = 0; k < probes; k++) {
        /* Those that choose the scale come first, and are spread out too. */
        size_t element = terms / probes * (k * SCRAMBLE % probes) + k % 16;
        keyed_block b;
        sb_keyed_block(&b, &room, p, &(keyed_tile){element / p->width, 1, element % p->width, 1});
        if (b.n) sample[found.n++] = word_at(b.x, 0);
    }
    sb_cpu_bins_aim(bins, &found);
    bool far = false;
    for (size_t k = 0; found.type == SB_F64 && k < found.n; k++)
        far |= cell_term_of_f64(sample[k], table_of(bins).scale).far;
    return far;
}

static sb_status explain(const sb_keyed_plan *p, uint32_t found) {
    uint64_t key = 0;
    const size_t i = found & FAULT_BAD_KEY ? sb_keyed_find_bad_key(p, &key) : p->n;
    if (i == p->n) return sb_explain_faults(found & ~(uint32_t)SAW_FAR);
    const bool negative = type_is_signed(p->key.type) && key >> 63;
    return FAIL(SB_ERR_RANGE, "a key is out of range: key[%zu] is %s%" PRIu64 ", of %zu keys", i,
                negative ? "-" : "", negative ? -key : key, p->keys);
}

typedef struct {
    keyed_walk walk;
    sb_cpu_bins *bins;
} feeding;

static void write_block(void *context, size_t writer, const keyed_block *block) {
    feeding *f = context;
    if (sb_team_write(f->bins, writer, block) & FAULT_BAD_KEY) f->walk.stopped = true;
}

static sb_status run(sb_cpu_bins *bins, const sb_keyed_plan *plan, const uint8_t *wanted,
                     uint32_t pass, bool frugal, uint32_t *found) {
    const size_t terms = plan->n * plan->width, parts = sb_team_size(bins->table.count, terms);
    TRY(sb_team_begin(bins, parts, terms, pass, frugal));
    feeding f = {{plan, wanted, sb_team_takes_narrow(bins), parts, write_block, &f, false}, bins};
    sb_keyed_walk(&f.walk);
    *found = sb_team_end(bins);
    return explain(plan, *found);
}

sb_status sb_keyed_feed(sb_cpu_bins *bins, const sb_keyed_plan *plan, uint32_t pass,
                        const uint8_t *wanted) {
    if (plan->n * plan->width == 0) return SB_OK;
    return run(bins, plan, wanted, pass, false, &(uint32_t){0});
}

static sb_status add_to_empty(sb_cpu_bins *bins, const sb_keyed_plan *plan) {
    sb_keyed_sample(bins, plan);
    sb_status status = sb_keyed_feed(bins, plan, PASS_ADD, NULL);
    if (status != SB_OK) sb_cpu_bins_clear(bins);
    return status;
}

/* One tile needs no team. False, with nothing added, if a key is bad or a term is far. */
static NOINLINE bool add_tile(sb_cpu_bins *bins, const sb_keyed_plan *p) {
    block_room room;
    keyed_block b;
    sb_keyed_block(&b, &room, p, &(keyed_tile){0, p->n, 0, p->width});
    sb_cpu_bins_aim(bins, &b);
    const bin_table t = table_of(bins);
    if (cpu_kernels()->keyed->pass(&t, &b, 0)) return false;
    cpu_kernels()->keyed->pass(&t, &b, PASS_ADD);
    return true;
}

/* What a table holds must survive a failure. Many terms go to a new table, to be merged. */
static sb_status add_aside(sb_cpu_bins *bins, const sb_keyed_plan *plan) {
    sb_cpu_bins *aside;
    TRY(sb_cpu_bins_new(bins->table.count, &aside));
    aside->scale = bins->scale; /* which makes the merge quick, unless these terms need another */
    if (sb_keyed_sample(aside, plan)) aside->scale = UNAIMED;
    sb_status status = add_to_empty(aside, plan);
    if (status == SB_OK) status = sb_cpu_bins_merge(bins, aside);
    sb_cpu_bins_free(aside);
    return status;
}

/* Fewer are read twice, so that nothing is added until nothing can fail. */
static sb_status add_carefully(sb_cpu_bins *bins, const sb_keyed_plan *plan) {
    if (plan->n * plan->width <= KEYED_TILE && add_tile(bins, plan)) return SB_OK;
    uint32_t found;
    TRY(run(bins, plan, NULL, 0, false, &found));
    if (found) TRY(run(bins, plan, NULL, PASS_CLAIM, true, &found));
    return run(bins, plan, NULL, PASS_ADD, found, &found);
}

sb_status sb_cpu_bins_add(sb_cpu_bins *bins, const sb_keyed_plan *plan) {
    size_t terms = plan->n * plan->width;
    TRY(sb_explain_faults(bins->faults));
    if (terms == 0) return SB_OK;
    float_env saved = float_env_enter();
    sb_status status = bins->empty                            ? add_to_empty(bins, plan)
                       : terms / 256 > bins->table.count + 16 ? add_aside(bins, plan)
                                                              : add_carefully(bins, plan);
    float_env_leave(saved);
    return status;
}
