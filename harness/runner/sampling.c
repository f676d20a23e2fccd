/* The first clock: short samples, each between two readings of the clock chain and the canary.
 * Between any two it waits until the core is fit again, so that little is timed in vain. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clocks.h"
#include "runner.h"

#define SAMPLE_SECONDS 16e-6 /* Shorter ones overcharge branchy code; longer ones hide noise. */
#define SLICED_SECONDS 70e-6 /* A run longer than this is cut into slices... */
#define SLICE_SECONDS 30e-6  /* ...of about this length. */
#define SLOW_SECONDS 20e-3   /* A call of this length gets the fewest samples that count. */
/* Of 11 samples the estimator trims three from each end: a cold one and two interrupted ones. */
enum { SAMPLES = 11, LONG_SAMPLES = 4, SLOW_SAMPLES = 3, MOST_SAMPLES = 32, MOST_SLICES = 1024 };
enum { CAPACITY = MOST_SAMPLES * MOST_SLICES };

static struct {
  uint64_t ticks[CAPACITY], clock[CAPACITY + 1], canary[CAPACITY + 1];
  uint64_t traffic[CAPACITY + 1]; /* in cycles, where the canary was quiet */
  uint8_t calm[CAPACITY + 1];
  unsigned quiet;
  uint64_t started;
  int ending;
  unsigned count, last; /* `last` is the entry that ends the running sample */
} taken;

/* A sample is `count` rounds or epochs, in slices of `stride` pause points. */
typedef struct {
  uint32_t count, stride;
  unsigned slices, wanted;
  int is_long;
} Cut;

fqb_work stream_work(const Stream *stream, uint32_t count, uint32_t first) {
  fqb_work work = {first % stream->starts, 1, count, 0, NULL};
  if (stream->period) work.epochs = count, work.rounds = stream->period;
  return work;
}

fqb_work checked_work(const Stream *stream, uint32_t count) {
  return stream_work(stream, count,
                     stream->period ? stream->starts - (count - 1) % stream->starts : 0);
}

uint32_t count_lasting(const Stream *stream, double seconds, uint64_t *elapsed) {
  double wanted = seconds * settings.ticks_per_second;
  for (uint32_t count = 1, first = stream->starts / 2;; count *= 2) {
    /* The first timing may be cold or interrupted: believe a long one only when it repeats. */
    *elapsed = UINT64_MAX;
    for (int i = 0; i < 3 && *elapsed >= wanted; i++) {
      fqb_work work = stream_work(stream, count, stream->first + first);
      uint64_t time = time_work(&work);
      first += work.epochs;
      if (time < *elapsed) *elapsed = time;
      if (i && *elapsed > 30 * wanted) break;
    }
    if (*elapsed >= wanted || count >> 28) return count;
  }
}

static void keep(Reading reading) {
  taken.canary[taken.count] = reading.canary, taken.clock[taken.count] = reading.clock;
  taken.calm[taken.count] = (uint8_t)reading.quiet;
  if (reading.quiet) taken.traffic[taken.quiet++] = reading.traffic;
}

/* One reading stands between two slices. After a wait it is the worse of those before and after,
 * so a slice that follows noise counts for nothing, and warms the code up again. */
static void end_slice(void) {
  taken.ticks[taken.count] = ticks() - taken.started;
  int is_last = taken.count++ == taken.last && taken.ending;
  Reading reading = read_core();
  if (!is_last && !(reading.quiet && reading.free)) wait_until_ready(&reading);
  keep(reading);
}

static void pause_between_slices(void) {
  if (taken.count == taken.last) return;
  end_slice();
  taken.started = ticks();
}

static void take_sample(fqb_work work, uint32_t stride, unsigned slices) {
  work.stride = stride, work.pause = pause_between_slices;
  taken.last = taken.count + slices - 1;
  taken.started = ticks();
  unit.run(&work);
  while (taken.count < taken.last) pause_between_slices();
  end_slice();
}

static uint64_t pause_points;
static void count_pause_point(void) { pause_points++; }

uint64_t run_once(const Stream *stream) {
  fqb_work work = stream_work(stream, 1, stream->first);
  work.stride = 1, work.pause = count_pause_point;
  pause_points = 0;
  return time_work(&work);
}

static unsigned choose_slices(double seconds, uint32_t *stride) {
  if (pause_points < 2) return 1;
  *stride = (uint32_t)ceil((double)pause_points / fmin(ceil(seconds / SLICE_SECONDS), MOST_SLICES));
  return (unsigned)((pause_points + *stride - 1) / *stride);
}

static fqb_work blank_work(const Stream *stream, uint32_t count) {
  fqb_work blank = stream_work(stream, stream->blank_epochs ? count : 1, stream->first);
  blank.rounds = 0;
  return blank;
}

static uint64_t overhead(const fqb_work *blank) {
  uint64_t times[9];
  for (int i = 0; i < 9; i++) times[i] = time_work(blank);
  return median_of(times, 9);
}

/* Samples until each slice was quiet often enough, or there is little hope of it. */
static void take_samples(const Stream *stream, const Cut *cut) {
  static unsigned quiet[MOST_SLICES];
  unsigned slices = cut->slices, fewest = 0;
  fqb_work work = stream_work(stream, cut->count, stream->first);
  if (!cut->is_long) unit.run(&work);
  memset(quiet, 0, slices * sizeof *quiet);
  taken.count = taken.quiet = 0, taken.ending = 0;
  keep(read_core());
  for (unsigned sample = 1; fewest + 1 < cut->wanted && sample < MOST_SAMPLES; sample++) {
    if (cut->is_long) renew_time_limit();
    uint32_t first = stream->first + sample * work.epochs;
    take_sample(stream_work(stream, cut->count, first), cut->stride, slices);
    fewest = cut->wanted;
    for (unsigned slice = 0, at = taken.count - slices; slice < slices; slice++, at++) {
      quiet[slice] += taken.calm[at] && taken.calm[at + 1];
      if (quiet[slice] < fewest) fewest = quiet[slice];
    }
    int tried = fewest ? sample + 1 >= 2 * cut->wanted : 2 * sample >= cut->wanted;
    if (tried && settings.patience <= 0) break; /* A later process has a better chance. */
  }
  taken.ending = 1;
  take_sample(checked_work(stream, cut->count), cut->stride, slices);
}

uint32_t sample_short(const Stream *stream, uint64_t elapsed) {
  uint32_t count = 1, stride = 0;
  /* Many points to cut at show that a first run was long, and not merely cold or interrupted. */
  int is_sure = elapsed >= 2e-3 * settings.ticks_per_second && pause_points >= 100 &&
                elapsed >= 1000 * pause_points;
  /* So does a second run, where runs are too slow for more. */
  int is_slow = !pause_points && elapsed > SLOW_SECONDS * settings.ticks_per_second &&
                (elapsed = run_once(stream)) > SLOW_SECONDS * settings.ticks_per_second;
  if (!is_sure && !is_slow) count = count_lasting(stream, SAMPLE_SECONDS, &elapsed);
  double seconds = (double)elapsed / settings.ticks_per_second;
  int is_long = count == 1 && seconds > SLICED_SECONDS;
  unsigned slices = is_long ? choose_slices(seconds, &stride) : 1;
  unsigned wanted = is_long && (slices > 1 || seconds > 1e-3) ? LONG_SAMPLES : SAMPLES;
  Cut cut = {count, stride, slices, is_slow ? SLOW_SAMPLES : wanted, is_long};
  fqb_work blank = blank_work(stream, count), work = stream_work(stream, count, stream->first);
  double counted = is_long ? 0 : counted_cycles(&work, &blank);

  if (!wait_for_turn() && settings.only_quiet) return 0;
  uint64_t spent = overhead(&blank) + (slices - 1) * empty_ticks();
  take_samples(stream, &cut);

  uint64_t runs = (uint64_t)work.epochs * work.rounds;
  fprintf(reply, "\"runs\":%lu,\"slices\":%u,\"overhead\":%lu,\"counted\":%.0f,", runs, slices,
          spent, counted);
  fprintf(reply, "\"traffic\":%lu,", taken.quiet ? median_of(taken.traffic, taken.quiet) : 0);
  reply_list("ticks", taken.ticks, taken.count);
  reply_list("clock", taken.clock, taken.count + 1);
  reply_list("canary", taken.canary, taken.count + 1);
  return work.rounds;
}
