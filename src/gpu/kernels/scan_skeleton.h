/* The kernel of a scanner (scanner.h), which shares out its work as scan_params says.
 *
 * Each turn of its one loop takes a tile: CHUNK terms for each member of each line's team. The
 * members add up their own terms, learn the sum of all that comes before, and go over them again.
 * Where groups share a line, a launch with PHASE_TERMS first leaves the sum of each piece in
 * `partials`. As in skeleton_gpu.h, no barrier stands under a condition. */
#ifndef SB_GPU_KERNELS_SCAN_SKELETON_H
#define SB_GPU_KERNELS_SCAN_SKELETON_H

typedef char state_fits_the_room_that_the_host_leaves[sizeof(state) <= STATE_BYTES ? 1 : -1];

/* An odd distance between the items' cells keeps them in different banks. */
enum { CELLS_EACH = CHUNK + 1 };

/* Merges that overlap in time. */
enum { RAKE_DEPTH = SCAN_FORM == SCAN_ANY ? 1 : 4 };

/* The same values, of which the compiler now knows those that SCAN_FORM fixes. */
INLINE scan_params in_form(scan_params p) {
    if (LIKE_CPU) p.results = p.team = p.rake = 1, p.shuffles = 0;
    if (SCAN_FORM == SCAN_ANY) return p;
    p.outer = p.columns = p.swap = p.masked = p.job.skip_nan = p.retry = 0;
    p.inner.x = p.inner.out = p.results = 1;
    p.team = ITEMS, p.rake = SCAN_RAKE;
    p.phase = SCAN_FORM == SCAN_TOTALS ? PHASE_TERMS : PHASE_MERGE;
    p.shuffles = SCAN_FORM != SCAN_TOTALS;
    p.exclusive = SCAN_FORM == SCAN_EXCLUSIVE;
    return p;
}

/* A piece of each line of a block, and the tile of it that is next. */
typedef struct {
    share blocks;
    gpu_axis at; /* the first term of the first line */
    uint64_t first;
    uint32_t count, split;
    int64_t term, end;
    bool gathering; /* this turn adds up the pieces before, and takes no tile */
} piece;

/* Moves on, unless it is there already, to a block that is wanted; false at the end. */
INLINE bool find_piece(piece *w, const task *t, const scan_params *p) {
    for (; w->blocks.from < w->blocks.to; w->blocks.from += w->blocks.step) {
        uint64_t run = p->outer ? (uint64_t)w->blocks.from / p->blocks_in_a_run : 0;
        uint64_t in_run = ((uint64_t)w->blocks.from - run * p->blocks_in_a_run) * p->results;
        uint64_t left = (uint64_t)p->lane.n - in_run;
        w->first = run * (uint64_t)p->lane.n + in_run;
        w->count = p->results > 1 && left < p->results ? (uint32_t)left : p->results;
        if (!may_be_wanted(t, w->first, w->first + w->count - 1)) continue;
        w->at = axes_advance(axis_advance(p->at, p->lane, (int64_t)in_run), t->control->axis,
                             p->outer, run);
        w->term = w->split * p->piece;
        w->end = w->term + p->piece < p->inner.n ? w->term + p->piece : p->inner.n;
        w->gathering = p->phase != PHASE_TERMS && w->split > 0;
        return true;
    }
    return false;
}

/* The elements of a tile that an item moves between memory and cells: element k is in line
 * `line + k line_step`, and is term `term + k term_step`. One step is 0, and the other a power of
 * two. */
typedef struct {
    uint32_t line, line_step, term, term_step, cell, cell_step;
} mover;

/* Along rows, neighbouring items take neighbouring terms, whoever is to add them. */
INLINE mover mover_of(const scan_params *p, uint32_t slot, uint32_t member) {
    const uint32_t me = item_index(), items = p->results * p->team, span = p->team * CHUNK;
    /* A total is of whole tiles, whose terms may come in any order. */
    if (SCAN_FORM == SCAN_TOTALS) return MAKE(mover){0, 0, me, items, me * CELLS_EACH, 1};
    if (!p->shuffles) return MAKE(mover){slot, 0, member * CHUNK, 1, me * CELLS_EACH, 1};
    return MAKE(mover){me / span,       items / span,
                       me % span,       p->results == 1 ? items : 0,
                       me + me / CHUNK, items + items / CHUNK};
}

/* How many of its elements exist, or more than CHUNK, where each line has `left` terms. */
INLINE uint32_t moved_by(mover m, uint32_t lines, uint32_t left) {
    if (m.line >= lines || m.term >= left) return 0;
    uint32_t room = m.line_step ? lines - m.line : left - m.term;
    return ((room - 1) >> (63 - leading_zeros(m.line_step | m.term_step))) + 1;
}

INLINE gpu_axis place_in(const scan_params *p, gpu_axis at, int64_t line, int64_t term) {
    return axis_advance(axis_advance(at, p->lane, line), p->inner, term);
}

INLINE void fetch(LOCAL cell *cells, const GLOBAL element *x, const scan_params *p, const piece *w,
                  mover m, uint32_t moved) {
    const int64_t step = m.line_step * p->lane.x + m.term_step * p->inner.x;
    const GLOBAL element *from = x + place_in(p, w->at, m.line, w->term + m.term).x;
    cells += m.cell;
    if (LIKE_CPU && moved >= CHUNK) {
        if (step == 1) {
            VECTOR_LOOP (int k = 0; k < CHUNK; k++)
                cells[k] = from[k];
        } else {
            SCALAR_LOOP (int k = 0; k < CHUNK; k++)
                cells[k] = from[k * step];
        }
        return;
    }
    element terms[CHUNK];
    UNROLLED (uint32_t k = 0; k < CHUNK; k++, from += step)
        terms[k] = k < moved ? *from : 0;
    UNROLLED (int k = 0; k < CHUNK; k++, cells += m.cell_step)
        *cells = terms[k];
}

INLINE void look_ahead(const GLOBAL element *x, const piece *w, int64_t term) {
    if (term < w->end) PREFETCH(x + w->at.x + term);
}

INLINE void deliver(GLOBAL char *out, const LOCAL cell *cells, const scan_params *p, const piece *w,
                    mover m, uint32_t moved) {
    const int64_t step = (m.line_step * p->lane.out + m.term_step * p->inner.out) * OUT_SIZE;
    out += place_in(p, w->at, m.line, w->term + m.term).out * OUT_SIZE;
    cells += m.cell;
    if (LIKE_CPU && moved >= CHUNK && step == OUT_SIZE) {
        VECTOR_LOOP (int k = 0; k < CHUNK; k++)
            store_element(out, k, OUT_SIZE, cells[k]);
        return;
    }
    UNROLLED (uint32_t k = 0; k < CHUNK; k++, out += step, cells += m.cell_step) {
        const cell prefix = *cells;
        if (k < moved) store_element(out, 0, OUT_SIZE, prefix);
    }
}

#define ABSENT (FLOATS ? (cell)format_of(INPUT_TYPE).sign : 0)

/* Puts the terms in the device's byte order. Takes those that are masked or skipped out of `kept`,
 * and makes them change no sum. */
INLINE uint32_t prepare(LOCAL cell *x, uint32_t kept, const GLOBAL uint8_t *mask,
                        const scan_params *p, int64_t first_bit) {
    if (p->masked) kept = apply_mask(kept, mask, p->mask_twist, first_bit, p->inner.mask);
    if (LIKE_CPU && !p->swap) {
        uint32_t nans = 0;
        VECTOR_LOOP (int k = 0; k < CHUNK; k++)
            nans |= (uint32_t)element_is_nan((element)x[k]) << k;
        if (p->job.skip_nan) kept &= ~nans;
        VECTOR_LOOP (int k = 0; k < CHUNK; k++) {
            const cell term = x[k];
            x[k] = kept >> k & 1 ? term : ABSENT;
        }
        return kept;
    }
    NOT_UNROLLED (int k = 0; k < CHUNK; k++) {
        const element term = (element)(p->swap ? swap_bytes(x[k], SIZE) : x[k]);
        if (p->job.skip_nan && element_is_nan(term)) kept &= ~(UINT32_C(1) << k);
        x[k] = kept >> k & 1 ? term : ABSENT;
    }
    return kept;
}

/* Replaces n states by the sums of those before each and `*sum`, to which it adds them all. */
INLINE void rake(state *sum, LOCAL state *first, uint32_t apart, uint32_t n) {
    NOT_UNROLLED (uint32_t k = 0; k < n; k += RAKE_DEPTH) {
        state next[RAKE_DEPTH];
        UNROLLED (uint32_t j = 0; j < RAKE_DEPTH; j++) {
            if (j > 0) clear(&next[j]);
            if (j == 0 || k + j < n) next[j] = first[(k + j) * apart];
        }
        UNROLLED (uint32_t j = 0; j < RAKE_DEPTH; j++) {
            if (j == 0 || k + j < n) first[(k + j) * apart] = *sum;
            merge(sum, &next[j]);
        }
    }
}

/* If `wanted`: makes each member's `own` the sum of the first member's `carry` and of the members
 * before it, and adds them all to that carry. A few members each go along a row of the others, and
 * then the first goes along the rows. */
INLINE void scan_team(bool wanted, state *own, state *carry, LOCAL state *team, uint32_t member,
                      const scan_params *p) {
    const uint32_t apart = p->columns ? p->results : 1, width = p->rake;
    if (wanted) team[member * apart] = *own;
    group_barrier_if(wanted);
    if (wanted && member * width < p->team) {
        uint32_t left = p->team - member * width;
        LOCAL state *row = team + member * width * apart;
        *own = *row;
        rake(own, row + apart, apart, (left < width ? left : width) - 1);
        *row = *own;
    }
    group_barrier_if(wanted);
    if (wanted && member == 0) rake(carry, team, width * apart, (p->team - 1) / width + 1);
    group_barrier_if(wanted);
    if (wanted) *own = team[(member - member % width) * apart];
    if (wanted && member % width) {
        const state in_row = team[member * apart];
        merge(own, &in_row);
    }
}

INLINE void gather(state *own, const GLOBAL state *parts, uint32_t count, uint32_t member,
                   uint32_t team) {
    NOT_UNROLLED (uint32_t k = member; k < count; k += team) {
        const state part = parts[k];
        merge(own, &part);
    }
}

INLINE void begin_line(state *carry, state *own, const scan_params *p) {
    clear(carry), clear(own);
    if (p->job.has_initial && p->phase != PHASE_TERMS) take_initial(carry, &p->job);
}

KERNEL void run(const GLOBAL element *x, const GLOBAL uint8_t *mask, GLOBAL char *out,
                GLOBAL gpu_control *control, GLOBAL char *partials, const scan_params given) {
    const scan_params p = in_form(given);
    SHARED cell cells[ITEMS * CELLS_EACH];
    SHARED state room[ITEMS];
    if (p.retry && control->marks[p.retry - 1].any != p.serial) return;
    const bool one_line = p.results == 1;
    const uint32_t me = item_index();
    const uint32_t slot = one_line ? 0 : p.columns ? me % p.results : me / p.team;
    const uint32_t member = one_line ? me : p.columns ? me / p.results : me % p.team;
    const uint32_t side_by_side = p.splits > 1 ? (uint32_t)p.blocks : group_count();
    const uint32_t span = p.team * CHUNK;
    const bool totals = p.phase == PHASE_TERMS, alone = p.team == 1;
    const task t = {&p.job, control, out, 0, 0, p.retry, p.serial, 0, true};
    const mover m = mover_of(&p, slot, member);
    LOCAL cell *mine = cells + me * CELLS_EACH;
    piece w;
    w.split = group_index() / side_by_side;
    w.blocks = share_of((int64_t)p.blocks, group_index() % side_by_side, side_by_side);
    if (!find_piece(&w, &t, &p)) return;
    state carry, own;
    begin_line(&carry, &own, &p);
    for (bool more = true; more;) {
        const bool active = slot < w.count, last = !w.gathering && w.end - w.term <= span;
        const bool whole = SCAN_FORM == SCAN_TOTALS;
        const uint32_t left = w.gathering ? 0 : last && !whole ? (uint32_t)(w.end - w.term) : span;
        const uint32_t moved = whole ? CHUNK : moved_by(m, w.count, left);
        GLOBAL state *parts = (GLOBAL state *)partials + (w.first + slot) * (p.splits - 1);
        fetch(cells, x, &p, &w, m, moved);
        if (SCAN_FORM > SCAN_TOTALS) look_ahead(x, &w, w.term + span + me * CHUNK);
        group_barrier_if(p.shuffles);

        uint32_t kept = whole    ? WHOLE_CHUNK
                        : active ? first_bits((int64_t)left - member * CHUNK)
                                 : 0;
        const bool has_terms = kept != 0;
        if (has_terms && (p.masked || p.job.skip_nan || p.swap))
            kept = prepare(mine, kept, mask, &p,
                           place_in(&p, w.at, slot, w.term + member * CHUNK).mask);
        if (active && w.gathering) gather(&own, parts, w.split, member, p.team);
        if (has_terms && (totals || !alone)) add(&own, mine, kept);
        const bool combines = !totals || last;
        scan_team(combines && !alone, &own, &carry, room + (p.columns ? slot : slot * p.team),
                  member, &p);
        if (alone && (w.gathering || (totals && last))) merge(&carry, &own);
        if (has_terms && !totals) {
            if (alone) own = carry;
            if (!scan(&own, mine, kept, p.exclusive)) mark_undecided(&t, w.first + slot);
            if (alone) carry = own;
        }
        if (totals && last && active && member == 0) parts[w.split] = carry;
        if (combines) clear(&own);
        if (!combines) tidy(&own);
        if (member == 0) tidy(&carry);
        group_barrier_if(p.shuffles || (combines && !alone));

        if (!totals) deliver(out, cells, &p, &w, m, moved);
        w.term += left;
        w.gathering = false;
        if (!last) continue;
        w.blocks.from += w.blocks.step;
        more = find_piece(&w, &t, &p);
        begin_line(&carry, &own, &p);
    }
}

#endif
