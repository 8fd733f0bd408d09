/* Walks the input of a panel of results, and hands it to a reducer tile by tile. */
#ifndef SB_CPU_FEED_H
#define SB_CPU_FEED_H

#include "cpu/pass.h"

/* All the terms of `count` results, for a pass that is not packed and has one reduced axis. */
sb_tile sb_pass_tile(const sb_pass *pass, sb_dim origin, size_t count);

/* Starts `panel` and adds all the terms of `count` results, the first of which lies at `origin`, on
 * up to `threads` threads. False if the reducer could not be given their exact values. */
bool sb_pass_feed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                  size_t threads);

#endif
