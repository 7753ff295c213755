/* A number as people write it: with a point or a comma before its decimals, and perhaps its thousands set apart. */
#ifndef WF_IMPORT_NUMERAL_H
#define WF_IMPORT_NUMERAL_H

#include <stdbool.h>

typedef enum wf_decimal_mark { WF_DECIMAL_POINT, WF_DECIMAL_COMMA, WF_DECIMAL_MARKS } wf_decimal_mark;

/* What the text means to those who use each mark: "1,5" is a number to some, and "1,234" another to each. */
typedef struct wf_numeral {
    bool valid[WF_DECIMAL_MARKS];
    double value[WF_DECIMAL_MARKS];
} wf_numeral;

wf_numeral wf_numeral_read(const char *text);

#endif
