/* The floating-point modes that a caller may have set. */
#ifndef SB_TESTS_MODES_H
#define SB_TESTS_MODES_H

enum { MODE_UPWARD, MODE_DOWNWARD, MODE_TOWARD_ZERO, MODE_FLUSH, MODE_TRAPS, MODE_USUAL };

const char *mode_name(int mode);

/* On this thread. */
void set_mode(int mode);
/* The control register, without its flags. */
unsigned mode_controls(void);

#endif
