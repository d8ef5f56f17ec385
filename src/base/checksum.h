/* A 64-bit checksum, built up piece by piece. Each step is invertible, so a change to any one word changes it.
 * Result stores hold these sums, so the steps must stay as they are. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t ohp_checksum_word(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15;
    return sum ^ sum >> 32;
}

static inline uint64_t ohp_checksum_words(uint64_t sum, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)words + i * sizeof bits, sizeof bits);
        sum = ohp_checksum_word(sum, bits);
    }
    return sum;
}

static inline uint64_t ohp_checksum_text(uint64_t sum, const char *text) {
    do sum = ohp_checksum_word(sum, (unsigned char)*text);
    while (*text++);
    return sum;
}
