/* What the runner's files share. fqbench/targets/protocol.py is the other end. */
#ifndef FQB_RUNNER_H
#define FQB_RUNNER_H

#include <stdio.h>

#include "unit.h"

typedef struct {
  __typeof__(fqb_unit_open) *open;
  __typeof__(fqb_unit_load) *load;
  __typeof__(fqb_unit_run) *run;
  __typeof__(fqb_unit_store) *store;
} Unit;

/* The pool of starts that the unit holds. */
typedef struct {
  uint32_t starts;
  uint32_t period;       /* rounds in an epoch; 0 if one start lasts a whole sample */
  uint32_t first;        /* the start of the first sample */
  uint32_t blank_epochs; /* whether restarting counts as overhead */
} Stream;

typedef struct {
  double ticks_per_second;
  double floor;       /* the canary's cycles a turn on a quiet core; 0 if unknown */
  double traffic;     /* the traffic loop's cycles on a core at full speed; 0 if unknown */
  double patience;    /* the seconds that this process may still wait for quiet */
  double time_limit;  /* CPU seconds for one step */
  int only_quiet;     /* once out of patience, measure nothing */
  const char *gbench; /* the path of the Google Benchmark plug-in */
} Settings;

extern Unit unit;
extern Settings settings;
extern FILE *reply;

/* Starts the time limit afresh. */
void renew_time_limit(void);
void reply_list(const char *name, const uint64_t *values, size_t count);
void make_code_private(void);
void describe_clocks(void);
/* Core cycles of one run of the work by the kernel's counter, or 0 if there is none. */
double counted_cycles(const fqb_work *work, const fqb_work *blank);

/* The work of `count` epochs, or of `count` rounds where one start lasts. */
fqb_work stream_work(const Stream *stream, uint32_t count, uint32_t first);
/* The same, beginning so that it ends on start 0, whose results the oracle knows. */
fqb_work checked_work(const Stream *stream, uint32_t count);
uint64_t time_work(const fqb_work *work);
/* The least power of two for which the work lasts `seconds`. Finding it warms the code up. */
uint32_t count_lasting(const Stream *stream, double seconds, uint64_t *elapsed);

/* The ticks of a first run, which also counts the points at which the trace can be cut. */
uint64_t run_once(const Stream *stream);
int is_quiet(uint64_t canary, uint64_t clock);
/* False if patience ran out first. */
int wait_until_ready(void);
/* The ticks of a loop of loads and stores. Running it often keeps the core from being held back. */
uint64_t read_traffic(void);

/* Each writes its part of the reply, and returns the rounds run on start 0. */
uint32_t sample_gated(const Stream *stream, uint64_t first_run);
uint32_t sample_long(const Stream *stream, const char *timer);

#endif
