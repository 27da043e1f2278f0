"""Asks the processor which vector paths it can run; setup.py has each one's flags."""

cdef extern from *:
    """
    #ifdef __x86_64__
    #define HAS(feature) __builtin_cpu_supports(feature)
    #else
    #define HAS(feature) 0
    #endif
    #define RUNS_AVX2 (HAS("avx2") && HAS("bmi") && HAS("popcnt") && HAS("fma"))
    #define RUNS_AVX512 (RUNS_AVX2 && HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") \
                         && HAS("avx512vl"))
    """
    bint RUNS_AVX2, RUNS_AVX512


def vector_paths():
    """The narrowest first."""
    return ["avx2", "avx512"][:<int>RUNS_AVX2 + <int>RUNS_AVX512]
