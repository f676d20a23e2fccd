/* X25519 as one key derivation. Making the key objects is not timed. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

typedef char fqb_ctx;
typedef struct {
  EVP_PKEY_CTX *derivation;
} fqb_call;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}

FQB_INLINE void fqb_prepare(fqb_ctx *ctx, fqb_call *call, const uint8_t *inputs,
                            const uint8_t *scalars) {
  EVP_PKEY *own = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, scalars, 32);
  EVP_PKEY *peer = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, inputs, 32);
  EVP_PKEY_CTX_free(call->derivation);
  call->derivation = EVP_PKEY_CTX_new(own, NULL);
  if (EVP_PKEY_derive_init(call->derivation) != 1 ||
      EVP_PKEY_derive_set_peer(call->derivation, peer) != 1)
    abort();
  EVP_PKEY_free(own);
  EVP_PKEY_free(peer);
}

/* OpenSSL reports a result of zero, from a point of small order, as a failure. */
FQB_INLINE void fqb_run(fqb_ctx *ctx, uint8_t *outputs, fqb_call *call) {
  size_t size = 32;
  if (EVP_PKEY_derive(call->derivation, outputs, &size) != 1) {
    memset(outputs, 0, 32);
    ERR_clear_error();
  }
}
