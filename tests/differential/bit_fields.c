/* A few calls in turn on one bit field, each followed on a model of it. */
#include "case.h"
#include "placed.h"

static void combine(const field *f) {
    static const struct {
        sb_status (*call)(sb_queue *, const sb_bits *, const sb_bits *);
        unsigned truth; /* bit 2 a + b is the result for a and b */
    } calls[] = {{sb_bits_and, 8}, {sb_bits_or, 14}, {sb_bits_xor, 6}, {sb_bits_and_not, 4}};
    size_t k = random_below(COUNT(calls));
    field other = field_new(random_below(LAYOUTS), f->bits.length);
    assert_ok(calls[k].call(test_queue(), &f->bits, &other.bits));
    for (size_t i = 0; i < f->bits.length; i++)
        model_put(&f->model, i,
                  calls[k].truth >> (2 * model_get(&f->model, i) + model_get(&other.model, i)) & 1);
    field_finish(other);
}

static void invert_or_fill(const field *f) {
    const bool fill = one_in(3), value = one_in(2);
    assert_ok(fill ? sb_bits_fill(test_queue(), &f->bits, value)
                   : sb_bits_not(test_queue(), &f->bits));
    for (size_t i = 0; i < f->bits.length; i++)
        model_put(&f->model, i, fill ? value : !model_get(&f->model, i));
}

static void count_and_find(const field *f) {
    const size_t length = f->bits.length, from = one_in(2) ? 0 : random_below(length + 1);
    size_t count = 0, first[2] = {length, length}, got;
    for (size_t i = length; i-- > 0;) {
        bool set = model_get(&f->model, i);
        count += set;
        if (i >= from) first[set] = i;
    }
    assert_ok(sb_bits_count(test_queue(), &f->bits, &got));
    assert_int_equal(got, count);
    for (int value = 0; value < 2; value++) {
        assert_ok(sb_bits_find_next(test_queue(), &f->bits, from, value, &got));
        assert_int_equal(got, first[value]);
    }
}

static void change_each(const field *f) {
    const sb_type type = (sb_type)random_below(SB_F32);
    const size_t half = (size_t)1 << (8 * sb_type_size(type) - 1), length = f->bits.length;
    const bool value = one_in(2);
    vector indices = vector_new(type, random_below(length / 2 + 1), true);
    for (size_t k = 0; k < indices.view.shape[0]; k++) {
        size_t index = random_below(length) % half;
        vector_put(&indices, k, index), model_put(&f->model, index, value);
    }
    placed_send(&indices.memory);
    assert_ok(once_done(
        (value ? sb_bits_set_each : sb_bits_clear_each)(test_queue(), &f->bits, &indices.view)));
    placed_free(indices.memory);
}

static void pack_or_unpack(const field *f) {
    const bool pack = one_in(2);
    vector bytes = vector_new(SB_U8, f->bits.length, false);
    for (size_t i = 0; pack && i < f->bits.length; i++) {
        uint8_t *byte = vector_at(&bytes, i);
        if (*byte % 3 == 0) *byte = 0;
        model_put(&f->model, i, *byte != 0);
    }
    placed_send(&bytes.memory);
    assert_ok((pack ? sb_bits_pack : sb_bits_unpack)(test_queue(), &f->bits, &bytes.view));
    placed_fetch(&bytes.memory);
    for (size_t i = 0; !pack && i < f->bits.length; i++)
        assert_int_equal(*vector_at(&bytes, i), model_get(&f->model, i));
    placed_free(bytes.memory);
}

void bits_case(void) {
    void (*const steps[])(const field *) = {combine, invert_or_fill, count_and_find, change_each,
                                            pack_or_unpack};
    field f = random_field(draw_size() * ONE_OF(size_t, 1, 3, 8));
    EACH_ISA {
        draw_threads(f.words.bytes);
        steps[random_below(COUNT(steps))](&f);
        field_check(&f);
    }
    field_finish(f);
}
