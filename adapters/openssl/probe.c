#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  char version[32] = "";
  sscanf(OpenSSL_version(OPENSSL_VERSION), "%*s %31s", version);
  printf("version %s\n", version);
#ifndef OPENSSL_NO_EC2M
  puts("feature BN_GF2m");
#endif
#ifdef OPENSSL_NO_ASM
  puts("handicap built without assembly");
#endif
  return 0;
}
