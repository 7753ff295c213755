/* Decimal numbers in text, read alike in every locale and thread. */
#ifndef WF_TABLES_DECIMAL_H
#define WF_TABLES_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

/* True if all of the text is a number such as -1.5e3, with `mark` before its decimals. The value is the nearest
 * double, or infinite. */
bool wf_decimal_parse(const char *text, size_t length, char mark, double *value);

#endif
