/* The three ways to call the library. */
#include <samebits.h>

#include <stdio.h>

int main(void) {
    /* A whole array. */
    double x[] = {1e308, 1e308, -1e308};
    printf("sum: %g\n", sb_sum(x, 3));

    /* Along an axis: the first two of three columns, as doubles. */
    float table[2][3] = {{1, 10, -1}, {2, 20, -1}};
    double sums[2];
    sb_view columns = sb_view_matrix(table, SB_F32, 2, 2, 3);
    sb_view out = sb_view_vector(sums, SB_F64, 2);
    if (sb_reduce(NULL, SB_SUM, &columns, SB_AXIS(0), &out, NULL) != SB_OK) {
        fprintf(stderr, "%s\n", sb_last_error());
        return 1;
    }
    printf("columns: %g %g\n", sums[0], sums[1]);

    /* In parts, which can be merged in any order. */
    sb_acc first, second;
    sb_acc_init(&first);
    sb_acc_init(&second);
    sb_acc_add_array(&first, x, 2);
    sb_acc_add(&second, x[2]);
    sb_acc_merge(&first, &second);
    printf("merged: %g\n", sb_acc_round_f64(&first));
    return 0;
}
