#include "data/import/xml.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

#include "core/error.h"

typedef struct xml_parser {
    XML_Parser expat;
    const wf_xml_reader *reader;
    uint32_t depth, failed_line;
    wf_status status;
    wf_error *error;
} xml_parser;

static const char *less_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *wf_xml_attribute(const wf_xml_element *element, const char *name)
{
    for (const char *const *at = element->attributes; at && *at; at += 2)
        if (strcmp(less_prefix(*at), name) == 0 && strncmp(*at, "xmlns:", 6) != 0)
            return at[1];
    return NULL;
}

static uint32_t line_in_hand(const xml_parser *self)
{
    return (uint32_t)XML_GetCurrentLineNumber(self->expat);
}

static void stop_unless_ok(xml_parser *self, wf_status status)
{
    if (status == WF_OK)
        return;
    self->status = status;
    self->failed_line = line_in_hand(self);
    XML_StopParser(self->expat, XML_FALSE);
}

static void on_element(void *context, const char *name, const char **attributes)
{
    xml_parser *self = context;
    const wf_xml_element element = {less_prefix(name), attributes, self->depth++, line_in_hand(self)};
    if (element.depth == WF_MAX_XML_DEPTH)
        stop_unless_ok(self, wf_fail(self->error, WF_BAD_SOURCE, "the XML is nested deeper than the limit of %d",
                                     WF_MAX_XML_DEPTH));
    else if (self->status == WF_OK && self->reader->begin)
        stop_unless_ok(self, self->reader->begin(self->reader->context, &element, self->error));
}

/* Expat may still deliver an event or two after it has been stopped. */
static void on_element_end(void *context, const char *name)
{
    xml_parser *self = context;
    const wf_xml_element element = {less_prefix(name), NULL, --self->depth, line_in_hand(self)};
    if (self->status == WF_OK && self->reader->end)
        stop_unless_ok(self, self->reader->end(self->reader->context, &element, self->error));
}

static void on_characters(void *context, const char *piece, int length)
{
    xml_parser *self = context;
    if (self->status == WF_OK && self->reader->text)
        stop_unless_ok(self, self->reader->text(self->reader->context, piece, (size_t)length, self->error));
}

static void refuse_entities(xml_parser *self)
{
    if (self->status == WF_OK)
        stop_unless_ok(self, wf_fail(self->error, WF_BAD_SOURCE,
                                     "XML entities, and declarations inside a DOCTYPE, are not allowed"));
}

/* One that only names a DTD, as older versions of Tiled write, is harmless: the DTD is never fetched. */
static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id;
    if (has_subset)
        refuse_entities(context);
}

static void on_unknown_entity(void *context, const char *name, int is_parameter)
{
    (void)name, (void)is_parameter;
    refuse_entities(context);
}

wf_status wf_xml_read(const void *bytes, size_t size, const wf_xml_reader *reader, uint32_t *line, wf_error *error)
{
    if (line)
        *line = 0;
    if (size > INT_MAX / 2)
        return wf_fail(error, WF_BAD_SOURCE, "the XML is larger than the limit of 1 GiB");
    xml_parser self = {.expat = XML_ParserCreate(NULL), .reader = reader, .error = error};
    if (!self.expat)
        return wf_fail_memory(error);
    XML_SetUserData(self.expat, &self);
    XML_SetElementHandler(self.expat, on_element, on_element_end);
    XML_SetCharacterDataHandler(self.expat, on_characters);
    XML_SetStartDoctypeDeclHandler(self.expat, on_doctype);
    XML_SetSkippedEntityHandler(self.expat, on_unknown_entity);
    if (XML_Parse(self.expat, bytes, (int)size, XML_TRUE) != XML_STATUS_OK && self.status == WF_OK) {
        const enum XML_Error cause = XML_GetErrorCode(self.expat);
        self.failed_line = line_in_hand(&self);
        self.status = cause == XML_ERROR_NO_MEMORY
                          ? wf_fail_memory(error)
                          : wf_fail(error, WF_BAD_SOURCE, "the XML is broken: %s", XML_ErrorString(cause));
    }
    if (line)
        *line = self.status == WF_OK ? line_in_hand(&self) : self.failed_line;
    XML_ParserFree(self.expat);
    return self.status;
}
