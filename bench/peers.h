/* Other libraries' sums and dots, found at run time in shared libraries that the user names. */
#ifndef SB_BENCH_PEERS_H
#define SB_BENCH_PEERS_H

#include "plain.h"

typedef enum { PEER_REPROBLAS, PEER_XSUM, PEER_BLAS, PEER_COUNT } peer;

/* Takes whichever peers the library holds; false, with a message, if it holds none. */
bool peers_load(const char *path);

/* NULL if that peer is not loaded, or lacks the operation. xsum has only doubles, so for floats it
 * expects them already widened. */
plain_loop *peer_loop(peer who, sb_op op, sb_type type);

#endif
