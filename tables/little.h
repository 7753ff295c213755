/* Little-endian numbers. The caller checks the bounds. */
#ifndef WF_TABLES_LITTLE_H
#define WF_TABLES_LITTLE_H

#include <stdint.h>
#include <string.h>

static inline uint32_t wf_read_u16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t wf_read_u32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void wf_write_u32(uint8_t *bytes, uint32_t value)
{
    for (unsigned i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline double wf_read_f64(const uint8_t *bytes)
{
    uint64_t bits = wf_read_u32(bytes) | (uint64_t)wf_read_u32(bytes + 4) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void wf_write_f64(uint8_t *bytes, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    wf_write_u32(bytes, (uint32_t)bits);
    wf_write_u32(bytes + 4, (uint32_t)(bits >> 32));
}

#endif
