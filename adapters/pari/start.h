/* Starts PARI, once in a process. */
#include <pari/pari.h>

#include "fqb_refuse.h"

static int stop_on_error(GEN error) { fqb_refuse(NULL, pari_err2str(error)); }

/* PARI is left no signal, no thread and no say in how GMP allocates. Its stack grows on demand.
 * Large matrix products need its table of primes. */
static void start_pari(void) {
  if (pari_mainstack) return;
  pari_init_opts(1 << 20, 0, INIT_DFTm | INIT_noIMTm | INIT_noINTGMPm);
  cb_pari_err_handle = stop_on_error;
  DEBUGMEM = 0;
  paristack_setsize(1 << 20, 1UL << 32);
}
