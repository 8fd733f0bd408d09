/* Prints a user's kernel for an instruction set, and has the system's compiler build it. */
#include "base/error.h"
#include "compile/library.h"
#include "compile/source.h"
#include "compile/system.h"
#include "cpu/functions.h"
#include "cpu/user.h"
#include "lang/print.h"
#include "lang/repeat.h"

#include <dlfcn.h>
#include <stdlib.h>

_Static_assert((int)SB_FUNCTION_COUNT <= MOST_FUNCTIONS, "user_services has no room");

typedef struct {
    const char *name, *macro;
    int vector_bytes;
    const char *flags[9];
} target;

#define AVX2 "-mavx2", "-mfma", "-mbmi2"
static const target targets[] = {
    {"avx512",
     "AVX512",
     64,
     {AVX2, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl", "-mprefer-vector-width=512"}},
    {"avx2", "AVX2", 32, {AVX2}},
    {"neon", "NEON", 16, {NULL}},
    {"scalar", "SCALAR", 8, {NULL}},
};

/* In lanes, each element of a local array, and each register that pieces share, is a vector. */
enum { MOST_ELEMENTS_IN_LANES = 1024, MOST_SHARED_IN_LANES = 4096 };

static bool suits_lanes(const lang_program *program, const lang_shapes *shapes,
                        const lang_pieces *pieces) {
    return shapes->settled && program->local_elements <= MOST_ELEMENTS_IN_LANES &&
           pieces->shared <= MOST_SHARED_IN_LANES;
}

/* One vector at a time, a function or a short loop mostly waits for its own results, and a tiny
 * body for its loop. Several ways overlap those waits, but multiply the code and the stack. */
enum { WAYS = 4, MOST_STEPS_IN_WAYS = 1000, TINY_COST = 40 };

static int ways_for(const lang_program *program, const lang_shapes *shapes,
                    const lang_pieces *pieces) {
    if (pieces->cut || program->steps.n > MOST_STEPS_IN_WAYS ||
        program->local_elements * (WAYS + 1) > MOST_ELEMENTS_IN_LANES)
        return 1;
    if ((shapes->has_loops || shapes->cost <= TINY_COST) &&
        program->steps.n <= MOST_STEPS_IN_WAYS / 4)
        return WAYS;
    for (int k = 0; k < program->steps.n; k++) {
        const lang_step *step = &program->steps.at[k];
        if (step->action == DO_FUNCTION && shapes->shape[step->to].varies) return WAYS;
    }
    return 1;
}

static bool is_brief(const lang_program *program, const lang_shapes *shapes,
                     const lang_pieces *pieces) {
    return !shapes->has_loops && !program->tables && !pieces->cut &&
           program->reductions <= MOST_QUICK_RESULTS;
}

/* A longer body would gain little, and have more to build and to run twice. And terms that wait for
 * a division are added more quickly by cpu/user/sums.h, which lags behind them. */
enum { MOST_ESTIMATED_COST = 48 };

static bool suits_estimates(const lang_program *program, const lang_shapes *shapes) {
    bool waits = false, lags = false;
    for (int k = 0; k < program->steps.n; k++) {
        const lang_step *step = &program->steps.at[k];
        if (step->action == DO_DIV || step->action == DO_SQRT)
            waits |= shapes->shape[step->to].varies;
        if (step->action == DO_ADD_TERM) lags |= !program->bindings.at[step->what].is_narrow;
    }
    return shapes->cost <= MOST_ESTIMATED_COST && !(waits && lags) &&
           sb_lang_repeats(program, shapes);
}

/* Whether the vectors are wide is known only once they have been printed. */
static char *source_for(const target *t, const lang_program *program, const lang_shapes *shapes,
                        const lang_pieces *pieces, const lang_late *late,
                        const sb_user_module *built) {
    const bool in_lanes = built->in_lanes, checking = built->checking;
    const int ways = ways_for(program, shapes, pieces);
    const bool estimates = built->is_quick && program->sums + program->products > 0;
    sb_draft draft;
    if (!sb_source_start(&draft)) return NULL;
    const bool wide =
        in_lanes && sb_lang_print_many(draft.out, program, shapes, pieces, late, ways, estimates);
    if (!in_lanes) sb_lang_print_one(draft.out, program, pieces, checking);
    char *functions = sb_source_close(&draft);
    if (!functions || !sb_source_start(&draft)) {
        free(functions);
        return NULL;
    }
    fprintf(draft.out,
            "#define SB_ISA_%s\n#define VECTOR_BYTES %d\n#define WIDE %d\n#define WAYS %d\n#define "
            "IN_PIECES %d\n#define LATE_INPUTS %d\n#define ESTIMATES %d\n",
            t->macro, t->vector_bytes, wide, ways, pieces->cut != NULL, late->inputs, estimates);
    sb_lang_print_lists(draft.out, program, checking);
    if (in_lanes) sb_lang_print_lanes_list(draft.out, program);
    fprintf(draft.out, "#include \"cpu/user/%s.h\"\n%s#include \"cpu/user/finish.h\"\n",
            in_lanes ? "start_lanes" : "start", functions);
    free(functions);
    return sb_source_finish(&draft);
}

static sb_status start_module(const sb_kernels *isa, sb_user_module *built) {
    built->module = dlsym(built->library, "module");
    if (!built->module || !FOREIGN(built->module->is_sound())) {
        return FAIL(SB_ERR_UNAVAILABLE,
                    "the C compiler changes the results of arithmetic, in spite of our flags; "
                    "set SAMEBITS_CC to a plain GCC or Clang");
    }
    user_services *services = built->module->services;
    services->scatter = sb_cpu_user_scatter;
    services->drain = sb_user_list_drain;
    for (int f = 0; f < SB_FUNCTION_COUNT; f++) {
        services->loop[f][false] = isa->functions[f]->f64;
        services->loop[f][true] = isa->functions[f]->f32;
        services->lanes[f][false] = isa->functions[f]->lanes_f64;
        services->lanes[f][true] = isa->functions[f]->lanes_f32;
    }
    return SB_OK;
}

sb_status sb_cpu_user_build(const sb_kernels *isa, const lang_program *program,
                            const lang_shapes *shapes, bool checking, sb_user_module *built) {
#ifdef SB_EMULATE_AVX512
    /* The system's compiler does not emulate, and this build has no AVX2. */
    extern const sb_kernels sb_kernels_scalar;
    isa = &sb_kernels_scalar;
#endif
    const target *t = targets;
    while (strcmp(t->name, isa->name) != 0)
        t++;
    lang_pieces pieces;
    lang_late late = {0};
    const bool has_memory =
        sb_lang_pieces(program, &pieces) && (pieces.cut || sb_lang_late(program, shapes, &late));
    built->checking = checking;
    built->in_lanes = t->vector_bytes > 8 && !checking && suits_lanes(program, shapes, &pieces);
    built->is_quick = built->in_lanes && is_brief(program, shapes, &pieces) &&
                      (program->sums + program->products == 0 || suits_estimates(program, shapes));
    char *source = has_memory ? source_for(t, program, shapes, &pieces, &late, built) : NULL;
    sb_lang_free_pieces(&pieces), sb_lang_free_shapes(&late.shapes);
    if (!source) return FAIL(SB_ERR_MEMORY, "no memory for a kernel's source");
    sb_status status = sb_system_build(source, t->flags, &built->library);
    free(source);
    TRY(status);
    atomic_init(&built->cycles, 0), atomic_init(&built->pause, 0);
    status = start_module(isa, built);
    if (status == SB_OK) built->room_each = sb_cpu_user_room(program, built->module);
    if (status != SB_OK) sb_cpu_user_unload(built);
    return status;
}

void sb_cpu_user_unload(sb_user_module *built) {
    dlclose(built->library);
}
