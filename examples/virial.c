/* The sums of a molecular dynamics step, on the device that the argument names: an energy, and the
 * six components of a virial from a table with padding. */
#include "example.h"

#include <string.h>

enum { ROWS = 500, USED = 6, WIDTH = 8, ENERGY = 125250 };

/* The result comes straight to the host, so the call waits for it. */
static bool sum_energies(sb_queue *queue, sb_type type) {
    sb_array *energies = new_array(queue, type, ROWS);
    void *host;
    must(sb_array_mirror(energies, &host));
    for (int j = 0; j < ROWS; j++)
        put(host, type, (size_t)j, j + 1);
    must(sb_array_upload(queue, energies, host, type));

    double energy;
    sb_view all = sb_array_view(energies), out = sb_view_scalar(&energy, SB_F64);
    must(sb_reduce(queue, SB_SUM, &all, SB_ALL_AXES, &out, NULL));
    sb_array_free(energies);
    printf("%s energy: %.17g\n", sb_type_name(type), energy);
    return energy == ENERGY;
}

/* The results stay on the device, and nothing waits until they are wanted. */
static bool sum_virial(sb_queue *queue, sb_type type) {
    sb_array *table = new_array(queue, type, (size_t)ROWS * WIDTH);
    sb_array *sums = new_array(queue, SB_F64, USED);
    void *host;
    must(sb_array_mirror(table, &host));
    memset(host, 0xff, sb_array_length(table) * sb_type_size(type)); /* as floats, NaN */
    for (int j = 0; j < ROWS; j++) {
        for (int k = 0; k < USED; k++)
            put(host, type, (size_t)j * WIDTH + (size_t)k, (int64_t)(j + 1) * (k + 1));
    }
    must(sb_array_upload(queue, table, host, type));
    sb_view columns = sb_array_matrix(table, ROWS, USED, WIDTH), out = sb_array_view(sums);
    must(sb_reduce(queue, SB_SUM, &columns, SB_AXIS(0), &out, NULL));

    double virial[USED];
    must(sb_array_download(queue, sums, virial, SB_F64));
    must(sb_queue_wait(queue));
    sb_array_free(table);
    sb_array_free(sums);
    bool right = true;
    printf("%s virial:", sb_type_name(type));
    for (int k = 0; k < USED; k++) {
        printf(" %.17g", virial[k]);
        right &= virial[k] == ENERGY * (k + 1);
    }
    printf("\n");
    return right;
}

int main(int argc, char **argv) {
    sb_queue *queue = queue_for(argc, argv);
    const sb_type types[] = {SB_I32, SB_U64, SB_F32, SB_F64};
    bool right = true;
    for (int t = 0; t < 4; t++)
        right &= sum_energies(queue, types[t]);
    for (int t = 1; t < 4; t++)
        right &= sum_virial(queue, types[t]);
    sb_queue_free(queue);
    return right ? 0 : 1;
}
