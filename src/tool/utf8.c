#include "tool/utf8.h"

#include <stdbool.h>
#include <stdint.h>

/* That of the character at `at`, or 0 if it is cut short, longer than it need be, a surrogate, or beyond Unicode. */
static int length_of(const uint8_t *at)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    if (*at < 0x80)
        return 1;
    if (*at < 0xc0 || *at >= 0xf8)
        return 0;
    int length = 2 + (*at >= 0xe0) + (*at >= 0xf0);
    uint32_t code = *at & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

char *utf8_repair(char *text)
{
    for (char *at = text; *at;) {
        int length = length_of((const uint8_t *)at);
        if (length)
            at += length;
        else
            *at++ = '?';
    }
    return text;
}
