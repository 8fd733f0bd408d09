/* Loads and stores of the lanes `m` of a V, from and to elements of type E. No other element is
 * changed, and none is read outside the span of those. */

/* Picks the lanes out of whole vectors, of which the last ends at the highest element. */
INLINE V JOIN(vload_near_, E)(const E *p, const int stride) {
    const int count = stride < 0 ? -stride : stride, lowest = stride < 0 ? stride * (WIDTH - 1) : 0;
    typedef __typeof__(__builtin_choose_expr(sizeof(E) == 8, (int64_t)0, 0)) place;
    typedef place places __attribute__((vector_size(sizeof(V))));
    const places counting = {LANE_COUNTING}, wanted = counting * stride - lowest;
    V x = spmd_load(E, V, p + lowest);
    places held = wanted & (WIDTH - 1);
    if (count == 1) return spmd_shuffle(x, x, held);
    UNROLLED (int j = 1; j < count; j++) {
        const int start = j + 1 < count ? j * WIDTH : (count - 1) * (WIDTH - 1);
        const V next = spmd_load(E, V, p + lowest + start);
        const places is_there = (wanted >= start) & (wanted < start + WIDTH),
                     from = (is_there & (wanted - start + WIDTH)) | (~is_there & held);
        x = spmd_shuffle(x, next, from);
        held = counting;
    }
    return x;
}

/* An idle lane repeats the load of a running one, so that there is nothing to mispredict. */
BULKY V JOIN(vload_apart_, E)(const E *p, int stride, unsigned lanes) {
    V x = {0};
    if (!lanes) return x;
    const int running = __builtin_ctz(lanes);
    UNROLLED (int k = 0; k < WIDTH; k++)
        x[k] = p[(lanes >> k & 1 ? k : running) * stride];
    return x;
}

BULKY void JOIN(vstore_apart_, E)(E *p, int stride, V x, vtruth m) {
    EACH_LANE (m, false)
        p[(int)k * stride] = (E)x[k];
}

INLINE V JOIN(vload_, E)(const E *base, int64_t first, int stride, vtruth m, bool full) {
    const E *p = base + first;
    if (stride == 1 && !full && SPMD_MASKS(E)) return spmd_load_some(E, V, p, m);
    if (stride == 1 && (full || vtruth_all(m))) return spmd_load(E, V, p);
    if (full && WIDTH > 2 && stride && __builtin_abs(stride) <= LONGEST_SHUFFLED_STRIDE)
        return JOIN(vload_near_, E)(p, stride);
    return JOIN(vload_apart_, E)(p, stride, full ? ALL_LANES : spmd_lanes_of(m));
}

INLINE void JOIN(vstore_, E)(E *base, int64_t first, int stride, V x, vtruth m, bool full) {
    typedef E elements __attribute__((vector_size(WIDTH * sizeof(E)), aligned(1)));
    E *p = base + first;
    if (stride == 1 && (full || (!SPMD_QUICK_MASKS && vtruth_all(m)))) {
        *(elements *)p = __builtin_convertvector(x, elements);
    } else if (stride == 1 && SPMD_MASKS(E)) {
        spmd_store_some(E, p, x, m);
    } else if (!full) {
        JOIN(vstore_apart_, E)(p, stride, x, m);
    } else {
        UNROLLED (int k = 0; k < WIDTH; k++)
            p[k * stride] = (E)x[k];
    }
}

#if WIDE
BULKY V JOIN(vgather_, E)(const E *base, vi64 index, vtruth m, bool full) {
    if (vtruth_all(vi64_equal(index, vi64_ramp(1, index[0]))))
        return JOIN(vload_, E)(base, index[0], 1, m, full);
    V x = {0};
    if (!full && !vtruth_any(m)) return x;
    if (!full) index = vi64_select(m, index, vi64_spread(index[__builtin_ctz(spmd_lanes_of(m))]));
    const volatile vi64 stored = index;
    UNROLLED (int k = 0; k < WIDTH; k++)
        x[k] = base[((const volatile int64_t *)&stored)[k]];
    return x;
}

BULKY void JOIN(vscatter_, E)(E *base, vi64 index, V x, vtruth m, bool full) {
    if (vtruth_all(vi64_equal(index, vi64_ramp(1, index[0])))) {
        JOIN(vstore_, E)(base, index[0], 1, x, m, full);
    } else {
        EACH_LANE (m, full)
            base[index[k]] = (E)x[k];
    }
}
#endif

#undef E
#undef V
