/* Prints the columns of a source's tables, for the listings. */
#include <stdio.h>

#include "tables/schema.h"

static void print_column(const char *table, const wf_field *field)
{
    const char *title = field->title ? field->title : field->name;
    printf("column %s.%s\n", table, title);
    if (field->fallback)
        printf("column %s.%s defaults to \"%s\"\n", table, title, field->fallback);
    if (field->word)
        printf("column %s.%s takes %s\n", table, title, field->word);
}

int main(void)
{
    for (const wf_schema *schema = wf_schemas; schema < wf_schemas + WF_TABLE_COUNT; schema++)
        for (uint32_t i = 0; i < schema->field_count; i++)
            print_column(schema->name, &schema->fields[i]);
    return 0;
}
