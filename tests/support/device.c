#include "device.h"

#include "base/device.h"
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Never freed: by the time that exit handlers run, Oclgrind has taken itself apart. */
static sb_queue *queue;
static size_t most_items, own_units;

bool passes_for(const char *word) {
    const char *words = getenv("SAMEBITS_TEST_AS");
    return words && strstr(words, word);
}

sb_queue *test_queue(void) {
    const char *name = getenv("SAMEBITS_TEST_DEVICE");
    if (queue || !name || strcmp(name, "cpu") == 0) return queue;
    sb_device *device;
    if (sb_device_open(name, &device) != SB_OK || sb_queue_new(device, &queue) != SB_OK)
        fail_msg("%s", sb_last_error());
    device->traits.like_cpu &= !passes_for("gpu");
    device->traits.roomy &= !passes_for("gpu") && !passes_for("cramped");
    device->traits.one_launch |= passes_for("one-launch");
    if (passes_for("large")) device->traits.group = min_size(512, device->info.largest_group);
    device->info.doubles &= !passes_for("no-doubles");
    device->info.float_subnormals &= !passes_for("no-subnormals");
    device->info.atomics_64 &= !passes_for("no-atomics");
    most_items = device->traits.group;
    own_units = device->info.units;
    sb_device_close(device);
    return queue;
}

bool is_named_in(const char *variable, const char *name) {
    const char *names = getenv(variable);
    char all[256], one[16];
    snprintf(all, sizeof all, " %s ", names ? names : "");
    snprintf(one, sizeof one, " %s ", name);
    return !names || strstr(all, one);
}

bool type_is_tested(sb_type type) {
    return is_named_in("SAMEBITS_TEST_TYPES", sb_type_name(type));
}

void vary_device(void) {
    if (!test_queue()) return;
    /* A kernel is compiled for groups of up to 256 items, or else for exactly the most. */
    size_t most = min_size(most_items, 256), power = (size_t)1 << random_below(9);
    size_t group = random_below(2) ? min_size(power, most) : 1 + random_below(most);
    queue->device->traits.group = most_items > 256 || random_below(4) == 0 ? most_items : group;
    queue->device->info.units =
        random_below(3) ? 1 + random_below(random_below(2) ? 2 : 12) : own_units;
}

bool device_is_a_cpu(void) {
    return test_queue() && queue->device->traits.like_cpu;
}

void use_groups_of(size_t items) {
    if (test_queue()) queue->device->traits.group = min_size(items, most_items);
}

resident resident_new(const sb_view *view, bool on_device) {
    resident r = {.view = *view};
    size_t size = sb_type_size(view->type), before = 0, after = 1;
    for (int d = 0; d < view->ndim; d++) {
        if (view->shape[d] == 0) return r;
        *(view->strides[d] < 0 ? &before : &after) +=
            (view->shape[d] - 1) * abs_stride(view->strides[d]);
    }
    if (!on_device || !test_queue()) return r;
    size_t lead = random_below(2) ? 0 : random_below(20);
    r = (resident){*view, (char *)view->data - before * size, (before + after) * size, lead * size};
    assert_ok(
        sb_array_new(sb_queue_device(queue), view->type, lead + before + after, &r.view.array));
    r.view.data = NULL;
    r.view.offset = lead + before;
    sb_view from = sb_view_vector(r.host, SB_U8, r.bytes),
            to = sb_view_vector(NULL, SB_U8, r.bytes);
    to.array = r.view.array, to.offset = r.lead;
    assert_ok(sb_copy(queue, &to, &from));
    return r;
}

void resident_free(resident r, bool fetch) {
    if (!r.host) return;
    sb_view to = sb_view_vector(r.host, SB_U8, r.bytes),
            from = sb_view_vector(NULL, SB_U8, r.bytes);
    from.array = r.view.array, from.offset = r.lead;
    if (fetch) assert_ok(sb_copy(queue, &to, &from));
    assert_ok(sb_queue_wait(queue));
    sb_array_free(r.view.array);
}

resident_mask resident_mask_new(const sb_reduce_options *options, bool on_device) {
    if (!options->mask) return (resident_mask){0};
    sb_bits bits = *options->mask;
    sb_view words = sb_view_vector(bits.words, bits.word, sb_bits_words(bits.word, bits.length));
    resident at = resident_new(&words, on_device);
    bits.words = at.view.data, bits.array = at.view.array, bits.offset = at.view.offset;
    return (resident_mask){bits, at};
}

sb_status once_done(sb_status status) {
    return status == SB_OK ? sb_queue_wait(test_queue()) : status;
}
