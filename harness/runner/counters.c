/* The kernel's cycle counter, where it offers one: a check on the clock chain. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clocks.h"
#include "runner.h"

static uint64_t count_cycles(int counter, const fqb_work *work) {
  uint64_t counts[3];
  for (int i = 0; i < 3; i++) {
    uint64_t before, after;
    if (read(counter, &before, 8) != 8) return 0;
    time_work(work);
    if (read(counter, &after, 8) != 8) return 0;
    counts[i] = after - before;
  }
  return median_of(counts, 3);
}

double counted_cycles(const fqb_work *work, const fqb_work *blank) {
  struct perf_event_attr wanted = {.type = PERF_TYPE_HARDWARE,
                                   .size = sizeof wanted,
                                   .config = PERF_COUNT_HW_CPU_CYCLES,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
  /* Open only for now: under a hypervisor a live counter slows every switch. */
  int counter = (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0);
  if (counter < 0) return 0;
  uint64_t cycles = count_cycles(counter, work), spent = count_cycles(counter, blank);
  close(counter);
  return cycles > spent ? (double)(cycles - spent) : 0;
}
