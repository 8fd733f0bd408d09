/* Walks the input of a panel of results, and hands it to a reducer tile by tile. */
#ifndef SB_CPU_FEED_H
#define SB_CPU_FEED_H

#include "cpu/reducer.h"

/* How one reducer reads one plan. A panel is some neighbours along the last kept axis. */
typedef struct {
    const sb_plan *plan;
    const sb_reducer *reducer;
    sb_job job;      /* as the reducer sees it */
    size_t width;    /* results in a panel */
    bool columns;    /* tiles run across results, rather than along terms */
    bool packed;     /* tiles are copies */
    bool sifted;     /* the copies leave out what the mask does, so the reducer sees none */
    bool plain_runs; /* each result's terms lie side by side, and so do their bits */
    bool counted;    /* panels count the terms that the mask leaves */
    uint64_t filler; /* what the others become */
} sb_pass;

/* `to_doubles` converts integers for a reducer that reads only floats. */
void sb_pass_prepare(sb_pass *pass, const sb_plan *plan, const sb_reducer *reducer,
                     bool to_doubles);

/* Makes a pass over masked columns give its reducer the mask, in place of copies, if they lie
 * so that it can. */
void sb_pass_keep_in_place(sb_pass *pass);

/* The same for many short rows. */
void sb_pass_keep_rows_in_place(sb_pass *pass);

/* The same for the runs of a pass that is sifted. */
void sb_pass_leave_unsifted(sb_pass *pass);

/* All the terms of `count` results, for a pass that is not packed and has one reduced axis. */
sb_tile sb_pass_tile(const sb_pass *pass, sb_dim origin, size_t count);

/* Starts `panel` and adds all the terms of `count` results, the first of which lies at `origin`, on
 * up to `threads` threads. False if the reducer could not be given their exact values. */
bool sb_pass_feed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                  size_t threads);

#endif
