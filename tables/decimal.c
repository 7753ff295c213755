#include "tables/decimal.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 400, MOST_EXPONENT = 100000, EXACT_DIGITS = 15, EXACT_POWER = 22 };

typedef struct cursor {
    const char *at, *end;
} cursor;

static bool at_digit(const cursor *self)
{
    return self->at < self->end && *self->at >= '0' && *self->at <= '9';
}

static bool take(cursor *self, char wanted)
{
    return self->at < self->end && *self->at == wanted && ++self->at;
}

/* True for a minus. */
static bool take_sign(cursor *self)
{
    return !take(self, '+') && take(self, '-');
}

static bool take_exponent(cursor *self, int *exponent)
{
    if (!take(self, 'e') && !take(self, 'E'))
        return true;
    bool negative = take_sign(self), any = at_digit(self);
    for (; at_digit(self); self->at++)
        if (*exponent < MOST_EXPONENT)
            *exponent = *exponent * 10 + (*self->at - '0');
    *exponent = negative ? -*exponent : *exponent;
    return any;
}

/* One rounding of two exact doubles is the nearest. The rest go to strtod, with no mark for a locale to misread. */
static double scale(char *digits, int count, int exponent)
{
    if (count > EXACT_DIGITS || abs(exponent) > EXACT_POWER) {
        (void)snprintf(digits + count, 16, "e%d", exponent);
        return strtod(digits, NULL);
    }
    int64_t whole = 0;
    double power = 1;
    for (int i = 0; i < count; i++)
        whole = whole * 10 + (digits[i] - '0');
    for (int i = abs(exponent); i > 0; i--)
        power *= 10;
    return exponent < 0 ? (double)whole / power : (double)whole * power;
}

bool wf_decimal_parse(const char *text, size_t length, char mark, double *value)
{
    cursor self = {text, text + length};
    char digits[MOST_DIGITS + 16];
    int count = 0, decimals = 0, exponent = 0;
    bool negative = take_sign(&self);
    while (count < MOST_DIGITS && at_digit(&self))
        digits[count++] = *self.at++;
    if (take(&self, mark))
        for (; count < MOST_DIGITS && at_digit(&self); decimals++)
            digits[count++] = *self.at++;
    if (count == 0 || !take_exponent(&self, &exponent) || self.at != self.end)
        return false;
    double size = scale(digits, count, exponent - decimals);
    *value = negative ? 0 - size : size;
    return true;
}
