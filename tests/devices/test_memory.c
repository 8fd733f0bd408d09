/* Arrays, with their mappings and mirrors, on any device. */
#include "fixture.h"

enum { N = 1001 };

TEST(arrays_that_cannot_be_are_refused_with_their_sizes) {
    sb_device *device = open_device();
    sb_array *array;
    size_t largest = sb_device_describe(device)->largest_array;
    char size[32];
    snprintf(size, sizeof size, "%zu bytes", largest + 1);
    check_refusal(sb_array_new(device, SB_U8, largest + 1, &array), SB_ERR_MEMORY, size);
    check_refusal(sb_array_new(device, SB_U8, SIZE_MAX, &array), SB_ERR_MEMORY,
                  "18446744073709551615 u8");
    check_refusal(sb_array_new(device, SB_F64, SIZE_MAX / 8 + 2, &array), SB_ERR_MEMORY,
                  "address space");
    check_refusal(sb_array_new(device, SB_TYPE_COUNT, 1, &array), SB_ERR_ARGUMENT, "no type");
    assert_null(array);
    sb_device_close(device);
}

TEST(arrays_of_any_type_and_length_know_themselves) {
    sb_queue *queue = open_queue();
    sb_device *device = sb_queue_device(queue);
    for (sb_type type = 0; type < SB_TYPE_COUNT; type++) {
        size_t length = type % 4;
        sb_array *array;
        void *host;
        assert_ok(sb_array_new(device, type, length, &array));
        assert_true(sb_array_device(array) == device && sb_array_handle(array));
        assert_true(sb_array_type(array) == type && sb_array_length(array) == length);
        assert_true(array->room >= ARRAY_PADDING && array->room % ARRAY_PADDING == 0);
        sb_view vector = sb_array_view(array), matrix = sb_array_matrix(array, 2, 3, 4);
        assert_true(vector.array == array && vector.type == type && vector.shape[0] == length);
        assert_true(matrix.array == array && !matrix.data && matrix.strides[0] == 4);
        assert_ok(sb_array_map(queue, array, SB_READ_WRITE, &host));
        assert_non_null(host);
        assert_ok(sb_array_unmap(queue, array));
        sb_array_free(array);
    }
    sb_queue_free(queue);
}

TEST(a_mapping_sees_queued_work_and_later_work_sees_it) {
    sb_queue *queue = open_queue();
    sb_loaded adder;
    assert_ok(adder_new(sb_queue_device(queue), &adder));
    sb_array *array = counting_array(queue, N, 0);
    void *host, *again;
    assert_ok(adder_run(queue, adder, array, 5));
    assert_ok(sb_array_map(queue, array, SB_READ_WRITE, &host));
    for (size_t i = 0; i < N; i++)
        ((uint32_t *)host)[i] += 20;

    uint64_t sum;
    sb_view x = sb_array_view(array), out = sb_view_scalar(&sum, SB_U64);
    check_refusal(sb_reduce(queue, SB_SUM, &x, SB_ALL_AXES, &out, NULL), SB_ERR_ARGUMENT, "mapped");
    check_refusal(sb_array_map(queue, array, SB_READ, &again), SB_ERR_ARGUMENT, "already mapped");
    assert_ok(sb_array_unmap(queue, array));
    check_refusal(sb_array_unmap(queue, array), SB_ERR_ARGUMENT, "not mapped");
    check_refusal(sb_array_map(queue, array, 0, &again), SB_ERR_ARGUMENT, "no access");

    assert_ok(adder_run(queue, adder, array, 100));
    check_counting(queue, array, 125);
    adder_free(sb_queue_device(queue), adder);
    sb_array_free(array);
    sb_queue_free(queue);
}

TEST(a_second_name_for_an_array_shares_its_memory) {
    sb_queue *queue = open_queue();
    sb_device *device = sb_queue_device(queue);
    sb_array *array = counting_array(queue, N, 0), *alias;
    void *host;
    assert_ok(sb_array_wrap(device, sb_array_handle(array), SB_U32, 1, &alias));
    check_counting(queue, alias, 0);
    assert_ok(sb_queue_wait(queue));
    assert_ok(sb_array_map(queue, alias, SB_WRITE, &host));
    *(uint32_t *)host = 77;
    assert_ok(sb_array_unmap(queue, alias));
    sb_array_free(alias);
    assert_ok(sb_array_map(queue, array, SB_READ, &host));
    assert_memory_equal(host, ((uint32_t[]){77, 1, 2}), 3 * sizeof(uint32_t));
    sb_array_free(array);

    assert_ok(sb_array_wrap(device, NULL, SB_U32, 0, &alias));
    check_counting(queue, alias, 0);
    sb_array_free(alias);
    sb_queue_free(queue);
}

TEST(a_driver_moves_bytes_at_any_offset) {
    sb_queue *queue = open_queue();
    const sb_driver *driver = sb_queue_device(queue)->driver;
    sb_array *array = counting_array(queue, 128, 0);
    void *handle = sb_array_handle(array);
    char got[8];
    assert_ok(driver->set_bytes(queue, (sb_place){handle, 256}, '.', 256));
    assert_ok(driver->set_bytes(queue, (sb_place){handle, 301}, '-', 3));
    assert_ok(driver->upload(queue, (sb_place){handle, 3}, "abc", 3));
    assert_ok(driver->copy(queue, (sb_place){handle, 305}, (sb_place){handle, 4}, 2));
    assert_ok(driver->download(queue, got, (sb_place){handle, 300}, sizeof got));
    assert_ok(sb_queue_wait(queue));
    assert_memory_equal(got, ".---.bc.", sizeof got);
    sb_array_free(array);
    sb_queue_free(queue);
}

TEST(a_mirror_is_apart_from_its_array_and_outlasts_queued_work) {
    sb_queue *queue = open_queue();
    const sb_driver *driver = sb_queue_device(queue)->driver;
    sb_array *array = counting_array(queue, N, 0), *other = counting_array(queue, N, 0);
    void *host, *again;
    assert_ok(sb_array_mirror(array, &host));
    assert_ok(sb_array_mirror(array, &again));
    assert_ptr_equal(host, again);
    for (uint32_t i = 0; i < N; i++)
        ((uint32_t *)host)[i] = 9 + i;
    check_counting(queue, array, 0);

    sb_place from = {sb_array_handle(array), 0}, to = {sb_array_handle(other), 0};
    assert_ok(driver->upload(queue, from, host, N * sizeof(uint32_t)));
    assert_ok(driver->copy(queue, to, from, N * sizeof(uint32_t)));
    sb_array_free(array);
    check_counting(queue, other, 9);
    sb_array_free(other);
    sb_queue_free(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_that_cannot_be_are_refused_with_their_sizes),
        cmocka_unit_test(arrays_of_any_type_and_length_know_themselves),
        cmocka_unit_test(a_mapping_sees_queued_work_and_later_work_sees_it),
        cmocka_unit_test(a_second_name_for_an_array_shares_its_memory),
        cmocka_unit_test(a_driver_moves_bytes_at_any_offset),
        cmocka_unit_test(a_mirror_is_apart_from_its_array_and_outlasts_queued_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
