/* Reads XML from memory as a stream of events. It never opens a file, and refuses documents that declare entities. */
#ifndef WF_IMPORT_XML_H
#define WF_IMPORT_XML_H

#include "wayfare.h"

enum { WF_MAX_XML_DEPTH = 128 };

typedef struct wf_xml_element {
    const char *name;              /* less any prefix: "c" for <x:c> */
    const char *const *attributes; /* name, value, name, value, NULL; NULL at an element's end */
    uint32_t depth, line;          /* the root's depth is 0 */
} wf_xml_element;

/* Any of them may be NULL, and anything but WF_OK ends the reading. What they are given lasts only for the call. */
typedef struct wf_xml_reader {
    wf_status (*begin)(void *context, const wf_xml_element *element, wf_error *error);
    wf_status (*end)(void *context, const wf_xml_element *element, wf_error *error);
    wf_status (*text)(void *context, const char *piece, size_t length, wf_error *error); /* UTF-8, in any pieces */
    void *context;
} wf_xml_reader;

/* WF_BAD_SOURCE, WF_NO_MEMORY or a callback's failure. `line`, which may be NULL, is where the reading stopped. */
wf_status wf_xml_read(const void *bytes, size_t size, const wf_xml_reader *reader, uint32_t *line, wf_error *error);

/* By its name less any prefix. NULL if the element lacks it. */
const char *wf_xml_attribute(const wf_xml_element *element, const char *name);

#endif
