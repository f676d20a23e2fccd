/* GMP's generic code squares a few limbs more slowly than it multiplies them. */
#ifdef FQB_FEATURE_GENERIC_GMP
#define SQUARE_AS_PRODUCT(limbs) ((limbs) >= 3 && (limbs) <= 8)
#else
#define SQUARE_AS_PRODUCT(limbs) 0
#endif
