/* Loops take dense arrays, so any other layout goes through small blocks. */
#include "cpu/map.h"

#include "cpu/bit_kernels.h"
#include "cpu/float_env.h"
#include "cpu/functions.h"
#include "cpu/isa.h"
#include "cpu/pack.h"
#include "cpu/threads.h"

enum {
    BLOCK_BYTES = 4096,
    LONG_RUN = 128, /* shorter ones are joined into blocks */
    SMALL_TABLE = 32,
    OUTPUT = MOST_OPERANDS
};

INLINE sb_loop *loop_for(sb_function function, sb_type type) {
    const sb_loops *loops = cpu_kernels()->functions[function];
    return type == SB_F32 ? loops->f32 : loops->f64;
}

/* A function takes about as long as reading eight times its input. */
INLINE size_t threads_to_map(sb_function function, sb_type type, size_t n) {
    return threads_for(min_size(n, SIZE_MAX / 64) * type_size(type) *
                       (function_is_arithmetic(function) ? 2 : 8));
}

/* Moves the n elements from `at` along an axis to `block`, in which they are `gap` apart, or from
 * there to the output. */
INLINE void move_line(const sb_map_plan *plan, int which, char *block, ptrdiff_t gap, sb_dim at,
                      sb_dim along, size_t n, sb_type type) {
    const ptrdiff_t size = (ptrdiff_t)type_size(type);
    if (which != OUTPUT) {
        const char *from = plan->in[which].at.handle;
        copy_spaced(block, gap, from + operand_stride(at, which) * size,
                    operand_stride(along, which), n, type_size(type));
        return;
    }
    const sb_field mask = plan->mask;
    char *const out = (char *)plan->out.handle + at.out * size;
    if (!mask.at.handle) {
        copy_spaced(out, along.out, block, gap, n, type_size(type));
        return;
    }
    /* What the mask leaves out is stored back into the block, which takes no branch. */
    for (ptrdiff_t i = 0; i < (ptrdiff_t)n; i++) {
        char *const places[] = {block + i * gap * size, out + i * along.out * size};
        bool wanted = field_bit(&mask, (size_t)(at.mask + i * along.mask));
        element_store(places[wanted], 0, (size_t)size, element_bits(type, places[0]));
    }
}

/* The same for a table of the last two axes, which the block holds densely. */
INLINE void move_table(const sb_map_plan *plan, int which, char *block, sb_dim at, sb_dim outer,
                       sb_dim inner, sb_type type) {
    if (which != OUTPUT) {
        const char *from = plan->in[which].at.handle;
        sb_pack(block, inner.n, from + operand_stride(at, which) * (ptrdiff_t)type_size(type),
                outer.n, operand_stride(outer, which), inner.n, operand_stride(inner, which),
                (sb_packing){.type = type});
        return;
    }
    const bool down = outer.n > inner.n;
    const sb_dim along = down ? outer : inner, across = down ? inner : outer;
    for (size_t line = 0; line < across.n; line++, at = dim_advance(at, across, 1)) {
        move_line(plan, which, block + line * (down ? 1 : inner.n) * type_size(type),
                  down ? (ptrdiff_t)inner.n : 1, at, along, along.n, type);
    }
}

/* And for `count` such tables that are small, a place in them at a time. */
INLINE void move_stack(const sb_map_plan *plan, int which, char *block, sb_dim at, size_t count,
                       sb_type type) {
    const sb_dim *inner = &plan->dim[plan->dims - 1], *outer = inner - 1;
    for (size_t r = 0; r < outer->n; r++, at = dim_advance(at, *outer, 1)) {
        for (size_t i = 0; i < inner->n; i++, block += type_size(type)) {
            move_line(plan, which, block, (ptrdiff_t)(outer->n * inner->n),
                      dim_advance(at, *inner, (ptrdiff_t)i), outer[-1], count, type);
        }
    }
}

/* The same for elements `first` onwards. */
INLINE void move_as(const sb_map_plan *plan, int which, char *block, size_t first, size_t n,
                    sb_type type) {
    const sb_dim *inner = &plan->dim[plan->dims - 1];
    if (plan->dims == 1) {
        move_line(plan, which, block, 1, dim_advance((sb_dim){0}, *inner, (ptrdiff_t)first), *inner,
                  n, type);
        return;
    }
    const sb_dim *outer = inner - 1;
    const size_t table = outer->n * inner->n, end = first + n;
    for (; first < end; first += n, block += n * type_size(type)) {
        const sb_dim at = dims_locate(plan->dim, plan->dims, first);
        if (plan->dims > 2 && table <= SMALL_TABLE && first % table == 0 && end - first >= table) {
            const size_t count =
                min_size(outer[-1].n - first / table % outer[-1].n, (end - first) / table);
            move_stack(plan, which, block, at, count, type);
            n = count * table;
            continue;
        }
        sb_dim down = *outer, along = *inner;
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no axis is empty
        along.n = min_size(inner->n - first % inner->n, end - first);
        down.n = along.n < inner->n
                     ? 1
                     : min_size(outer->n - first / inner->n % outer->n, (end - first) / inner->n);
        move_table(plan, which, block, at, down, along, type);
        n = down.n * along.n;
    }
}

INLINE void gather_as(const sb_map_plan *plan, int which, char *block, size_t first, size_t n,
                      sb_type type) {
    const size_t size = type_size(type);
    move_as(plan, which, block, first, n, type);
    for (size_t i = 0; plan->in[which].swap && i < n; i++) {
        uint64_t swapped = __builtin_bswap64(element_bits(type, block + i * size));
        element_store(block, i, size, swapped >> (64 - 8 * size));
    }
}

static void gather(const sb_map_plan *plan, int which, void *block, size_t first, size_t n) {
    if (which == OUTPUT) __builtin_unreachable();
    plan->type == SB_F32 ? gather_as(plan, which, block, first, n, SB_F32)
                         : gather_as(plan, which, block, first, n, SB_F64);
}

static void scatter(const sb_map_plan *plan, void *block, size_t first, size_t n) {
    plan->type == SB_F32 ? move_as(plan, OUTPUT, block, first, n, SB_F32)
                         : move_as(plan, OUTPUT, block, first, n, SB_F64);
}

/* Whether the elements of an operand, or of the output, are neighbours along the last `axes`. */
INLINE bool is_dense(const sb_map_plan *plan, int which, int axes) {
    ptrdiff_t elements = 1;
    for (const sb_dim *dim = plan->dim + plan->dims - 1; axes > 0; axes--, dim--) {
        if ((which == OUTPUT ? dim->out : operand_stride(*dim, which)) != elements) return false;
        elements *= (ptrdiff_t)dim->n;
    }
    return true;
}

/* What a block holds of an operand that is the same all along a run. */
typedef struct {
    const char *element;
    size_t copies;
} repeats;

INLINE void repeat(void *block, repeats *held, const char *element, size_t n, sb_type type) {
    if (held->element == element && held->copies >= n) return;
    sb_pack(block, n, element, 1, 0, n, 0, (sb_packing){.type = type});
    *held = (repeats){element, n};
}

static NOINLINE void map_range(void *context, size_t first, size_t end) {
    const sb_map_plan *plan = context;
    const sb_dim inner = plan->dim[plan->dims - 1];
    const ptrdiff_t size = (ptrdiff_t)type_size(plan->type);
    const bool by_runs = plan->dims == 1 || inner.n >= LONG_RUN;
    const size_t most = plan->type == SB_F32 ? BLOCK_BYTES / 4 : BLOCK_BYTES / 8;
    _Alignas(64) double blocks[MOST_OPERANDS + 1][BLOCK_BYTES / 8];
    const int axes = by_runs ? 1 : plan->dims;
    bool in_place[MOST_OPERANDS + 1] = {[OUTPUT] =
                                            is_dense(plan, OUTPUT, axes) && !plan->mask.at.handle};
    repeats held[MOST_OPERANDS] = {0};
    bool no_blocks = in_place[OUTPUT];
    for (int k = 0; k < plan->operands; k++) {
        in_place[k] = is_dense(plan, k, axes) && !plan->in[k].swap;
        no_blocks &= in_place[k];
        for (size_t i = 0; !plan->in[k].at.handle && i < min_size(most, end - first); i++)
            element_store(blocks[k], i, (size_t)size, plan->in[k].value);
    }
    for (size_t n; first < end; first += n) {
        n = min_size(end - first, no_blocks ? SIZE_MAX : most);
        if (by_runs && plan->dims > 1) n = min_size(n, inner.n - first % inner.n);
        sb_dim at = dims_locate(plan->dim, plan->dims, first);
        const void *in[MOST_OPERANDS] = {0};
        for (int k = 0; k < plan->operands; k++) {
            const char *base = plan->in[k].at.handle;
            if (base && by_runs && operand_stride(inner, k) == 0 && !plan->in[k].swap) {
                repeat(blocks[k], &held[k], base + operand_stride(at, k) * size, n, plan->type);
            } else if (base && !in_place[k]) {
                gather(plan, k, blocks[k], first, n);
            }
            in[k] = in_place[k] ? base + operand_stride(at, k) * size : (const void *)blocks[k];
        }
        void *out =
            in_place[OUTPUT] ? (char *)plan->out.handle + at.out * size : (void *)blocks[OUTPUT];
        loop_for(plan->function, plan->type)(in[0], in[1], in[2], out, n);
        if (!in_place[OUTPUT]) scatter(plan, out, first, n);
    }
}

void sb_cpu_map(const sb_map_plan *plan) {
    size_t threads = threads_to_map(plan->function, plan->type, plan->elements);
    float_env saved = float_env_enter();
    if (threads > 1) {
        sb_parallel_for(threads, plan->elements, map_range, (void *)plan);
    } else {
        map_range((void *)plan, 0, plan->elements);
    }
    float_env_leave(saved);
}

static NOINLINE void map_with_threads(sb_function function, sb_type type, const void *const in[],
                                      void *out, size_t n) {
    sb_map_plan plan;
    map_plan_line(&plan, function, type, out, (sb_dim){.n = n, .x = 1, .y = 1, .z = 1, .out = 1});
    for (; plan.operands < MOST_OPERANDS && in[plan.operands]; plan.operands++)
        plan.in[plan.operands] = (sb_map_operand){.at.handle = (void *)in[plan.operands]};
    sb_cpu_map(&plan);
}

void sb_cpu_map_array(sb_function function, sb_type type, const void *x, const void *y,
                      const void *z, void *out, size_t n) {
    if (threads_to_map(function, type, n) > 1) {
        map_with_threads(function, type, (const void *[]){x, y, z}, out, n);
    } else if (n > 0) {
        float_env saved = float_env_enter();
        loop_for(function, type)(x, y, z, out, n);
        float_env_leave(saved);
    }
}
