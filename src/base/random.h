/* Counter-based random numbers: each is a function of its place in a stream, so work can be split
 * among threads in any way. This is SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t random_at(uint64_t stream, uint64_t place)
{
    uint64_t bits = stream + (place + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

#endif
