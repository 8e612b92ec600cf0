/* Doubles as whole numbers, for sorts and atomics. The library includes it after cpu/dialect.h. */
#ifndef COMMON_CLOUD_EXTENT_H
#define COMMON_CLOUD_EXTENT_H

/* Bits whose order, as a number without a sign, is that of the values. */
GB_INLINE uint64_t ordered_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* A maximum that starts from zeros and is raised by atomics. It loses a double's last bit. */
GB_INLINE int64_t extent_of(double value)
{
    return (int64_t)(ordered_bits(value) >> 1);
}

GB_INLINE double extent_value(int64_t extent)
{
    uint64_t bits = (uint64_t)extent << 1;
    bits = bits >> 63 ? bits << 1 >> 1 : ~(bits | 1);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
