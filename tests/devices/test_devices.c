/* Devices, queues and events, on any device. */
#include "fixture.h"

#include <unistd.h>

enum { N = 1001 };

TEST(a_device_is_opened_by_name_and_described) {
    sb_device *device = open_device(), *again;
    const sb_device_info *info = sb_device_describe(device);
    print_message("%s: %s; %s\n", info->name, info->model, info->driver);
    assert_true(device_is(info->backend) && *info->model && *info->driver);
    assert_true(info->units > 0 && info->largest_array > 0 && info->largest_array <= info->memory);
    assert_int_equal(device->traits.group, min_size(256, info->largest_group));
    assert_int_equal(device->traits.one_launch, device_is(SB_CUDA));
    assert_ok(sb_device_open(info->name, &again));
    assert_ptr_equal(again, device);
    sb_device_close(again);

    size_t count;
    char beyond[32];
    assert_ok(sb_device_count(info->backend, &count));
    snprintf(beyond, sizeof beyond, "%s:%zu", sb_backend_name(info->backend), count);
    if (!device_is(SB_CPU))
        check_refusal(sb_device_open(beyond, &again), SB_ERR_UNAVAILABLE, beyond);
    sb_device_close(device);
}

TEST(bad_names_are_refused) {
    static const char *const names[] = {"",          "gpu",
                                        "CUDA",      "cpu:0",
                                        "cuda:",     "cuda0",
                                        "cuda:-1",   "cuda: 1",
                                        "opencl:1x", "opencl:18446744073709551616"};
    for (size_t k = 0; k < COUNT(names); k++) {
        sb_device *device = (sb_device *)&k;
        check_refusal(sb_device_open(names[k], &device), SB_ERR_ARGUMENT, "names no device");
        assert_null(device);
    }
    size_t count = 1;
    check_refusal(sb_device_count(SB_BACKEND_COUNT, &count), SB_ERR_ARGUMENT, "no back end");
    assert_int_equal(count, 0);
    assert_null(sb_backend_name(SB_BACKEND_COUNT));
}

TEST(null_arguments_are_refused) {
    sb_queue *queue = open_queue(), *q;
    sb_device *device = sb_queue_device(queue), *d;
    sb_array *array = counting_array(queue, 1, 0), *a;
    sb_event *event;
    assert_ok(sb_event_record(queue, &event));
    void *host;
    bool done;
    double seconds;
#define REFUSED(call) check_refusal(call, SB_ERR_ARGUMENT, " is NULL")
    REFUSED(sb_device_count(SB_CPU, NULL));
    REFUSED(sb_device_open(NULL, &d));
    REFUSED(sb_device_open("cpu", NULL));
    REFUSED(sb_queue_new(NULL, &q));
    REFUSED(sb_queue_new(device, NULL));
    REFUSED(sb_queue_wrap_cuda(NULL, NULL, &q));
    REFUSED(sb_queue_wrap_cuda(device, NULL, NULL));
    REFUSED(sb_queue_wrap_opencl(NULL, &q));
    REFUSED(sb_queue_wrap_opencl(queue, NULL));
    REFUSED(sb_queue_wait_for(queue, NULL));
    REFUSED(sb_event_record(queue, NULL));
    REFUSED(sb_event_wait(NULL));
    REFUSED(sb_event_is_done(NULL, &done));
    REFUSED(sb_event_is_done(event, NULL));
    REFUSED(sb_event_seconds(NULL, event, &seconds));
    REFUSED(sb_event_seconds(event, NULL, &seconds));
    REFUSED(sb_event_seconds(event, event, NULL));
    REFUSED(sb_array_new(NULL, SB_U8, 1, &a));
    REFUSED(sb_array_new(device, SB_U8, 1, NULL));
    REFUSED(sb_array_wrap(device, NULL, SB_U8, 1, &a));
    REFUSED(sb_array_mirror(NULL, &host));
    REFUSED(sb_array_mirror(array, NULL));
    REFUSED(sb_array_map(queue, NULL, SB_READ, &host));
    REFUSED(sb_array_map(queue, array, SB_READ, NULL));
    REFUSED(sb_array_unmap(queue, NULL));
    sb_view none = sb_array_view(NULL), out = sb_view_scalar(&seconds, SB_F64);
    REFUSED(sb_reduce(queue, SB_SUM, &none, SB_ALL_AXES, &out, NULL));
    assert_true(!d && !q && !a && !host);
    sb_device_close(NULL);
    sb_queue_free(NULL);
    sb_event_free(NULL);
    sb_array_free(NULL);
    sb_event_free(event);
    sb_array_free(array);
    sb_queue_free(queue);
}

TEST(events_order_queues_and_time_them) {
    sb_queue *first = open_queue(), *second = open_queue();
    sb_loaded adder;
    assert_ok(adder_new(sb_queue_device(first), &adder));
    sb_array *array = counting_array(first, N, 0);
    sb_event *start, *end;
    assert_ok(sb_event_record(first, &start));
    assert_ok(sb_event_wait(start));
    usleep(20000);
    assert_ok(adder_run(first, adder, array, 7));
    assert_ok(sb_event_record(first, &end));
    assert_ok(sb_queue_wait_for(second, end));
    check_counting(second, array, 7);

    double seconds;
    assert_ok(sb_event_seconds(start, end, &seconds));
    assert_true(seconds > 0.019 && seconds < 60);
    assert_ok(sb_event_seconds(end, end, &seconds));
    assert_true(seconds == 0);
    adder_free(sb_queue_device(first), adder);
    sb_event_free(start);
    sb_event_free(end);
    sb_array_free(array);
    sb_queue_free(first);
    sb_queue_free(second);
}

TEST(an_event_comes_without_a_wait) {
    sb_queue *queue = open_queue();
    sb_array *array = counting_array(queue, N, 0);
    sb_event *event;
    assert_ok(sb_event_record(queue, &event));
    bool done = false;
    for (int polls = 0; polls < 30000 && !done; polls++, usleep(1000))
        assert_ok(sb_event_is_done(event, &done));
    assert_true(done);
    sb_event_free(event);
    sb_array_free(array);
    sb_queue_free(queue);
}

TEST(devices_are_kept_apart) {
    if (device_is(SB_CPU)) return;
    sb_queue *queue = open_queue(), *wrapped;
    sb_array *here = counting_array(queue, 1, 0), *there = counting_array(NULL, 1, 0);
    sb_event *ours, *theirs;
    assert_ok(sb_event_record(queue, &ours));
    assert_ok(sb_event_record(NULL, &theirs));
    void *host;
    double seconds;
    check_refusal(sb_array_map(NULL, here, SB_READ, &host), SB_ERR_ARGUMENT, "runs on cpu");
    check_refusal(sb_array_map(queue, there, SB_READ, &host), SB_ERR_ARGUMENT, "is on cpu");
    check_refusal(sb_event_seconds(ours, theirs, &seconds), SB_ERR_ARGUMENT, "two devices");
    check_refusal(sb_queue_wrap_cuda(sb_queue_device(NULL), NULL, &wrapped), SB_ERR_ARGUMENT,
                  "cpu");

    bool done;
    assert_ok(sb_queue_wait_for(queue, theirs));
    assert_ok(sb_queue_wait_for(NULL, ours));
    assert_ok(sb_event_is_done(ours, &done));
    assert_true(done);
    sb_event_free(ours);
    sb_event_free(theirs);
    sb_array_free(here);
    sb_array_free(there);
    sb_queue_free(queue);
}

TEST(things_may_be_freed_in_any_order) {
    for (int order = 0; order < 4 * 4 * 4 * 4; order++) {
        int turn[] = {order & 3, order >> 2 & 3, order >> 4 & 3, order >> 6};
        if ((1 << turn[0] | 1 << turn[1] | 1 << turn[2] | 1 << turn[3]) != 15) continue;
        sb_device *device = open_device();
        sb_queue *queue = open_queue();
        sb_array *array = counting_array(queue, N, 0);
        sb_event *event;
        assert_ok(sb_event_record(queue, &event));
        for (int t = 0; t < 4; t++) {
            if (turn[t] == 0) sb_device_close(device);
            if (turn[t] == 1) sb_queue_free(queue);
            if (turn[t] == 2) sb_array_free(array);
            if (turn[t] == 3) assert_ok(sb_event_wait(event));
            if (turn[t] == 3) sb_event_free(event);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_is_opened_by_name_and_described),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(null_arguments_are_refused),
        cmocka_unit_test(events_order_queues_and_time_them),
        cmocka_unit_test(an_event_comes_without_a_wait),
        cmocka_unit_test(devices_are_kept_apart),
        cmocka_unit_test(things_may_be_freed_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
