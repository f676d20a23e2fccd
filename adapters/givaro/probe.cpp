#include <givaro-config.h>

#include "gmp_handicap.h"

int main() {
  printf("version %s\n", __GIVARO_VERSION);
  print_gmp_handicap("its GMP ");
}
