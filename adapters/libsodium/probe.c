#include <sodium.h>
#include <stdio.h>

int main(void) {
  printf("version %s\n", sodium_version_string());
  return 0;
}
