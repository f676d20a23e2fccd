/* Holds OpenBLAS to one thread, if it is loaded. For the libraries that call a BLAS. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) void openblas_set_num_threads(int count);

static __attribute__((constructor)) void use_one_blas_thread(void) {
  if (openblas_set_num_threads) openblas_set_num_threads(1);
}
