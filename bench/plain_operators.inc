/* LOOP(name, type of the result, its first value, term i, how results a and b combine) */
/* clang-format off */
LOOP(sum, TOTAL, 0, x[i], a + b)
LOOP(dot, TOTAL, 0, (TOTAL)x[i] * y[i], a + b)
LOOP(squares, MEAN, 0, (MEAN)x[i] * x[i], a + b)
LOOP(min, T, x[0], x[i], b < a ? b : a)
LOOP(max, T, x[0], x[i], b > a ? b : a)
#ifdef FLOATS
LOOP(prod, TOTAL, 1, x[i], a * b)
LOOP(all, T, 0, x[i] == 0, a + b)
LOOP(any, T, 0, x[i] != 0, a + b)
#else
LOOP(prod, uint64_t, 1, x[i], a * b)
LOOP(all, T, 0, x[i] == 0, a | b)
LOOP(any, T, 0, x[i], a | b)
LOOP(and, T, (T)-1, x[i], a & b)
LOOP(or, T, 0, x[i], a | b)
LOOP(xor, T, 0, x[i], a ^ b)
#endif
/* clang-format on */
