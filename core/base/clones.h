/* Builds a function a second time for processors with AVX2 and BMI2, which run a load's loops in
 * fewer instructions. The dynamic linker chooses between the two. */
#pragma once

#include <stdlib.h> /* for __GLIBC__ */

/* The choice is made before a sanitizer has started, so those builds test the plain version. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__clang__) &&          \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define TL_CLONED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define TL_CLONED
#endif
