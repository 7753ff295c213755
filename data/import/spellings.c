#include "data/import/spellings.h"

#include <string.h>

#include "core/text.h"
#include "data/import/unicode.h"

typedef struct spelling {
    const char *word;
    wf_citation cited;
} spelling;

typedef struct word_list {
    wf_findings *findings;
    const char *noun;
    wf_names exact, folded; /* the second gives the first of `spellings` with that form */
    WF_ARRAY(spelling) spellings;
    wf_arena text;
} word_list;

/* Separators count in a word with digits, since "1-11" is not "11-1". */
static void note_word(word_list *self, const char *start, size_t length, wf_citation cited)
{
    char word[sizeof(wf_folded) / 2] = "";
    if (length >= sizeof word || !cited.file)
        return;
    memcpy(word, start, length);
    if (wf_names_find(&self->exact, word) != WF_NONE)
        return;
    const spelling own = {wf_arena_text(&self->text, word, length), cited};
    for (char *at = strpbrk(word, "0123456789") ? word : NULL; at && (at = strpbrk(at, " _-."));)
        *at = '/';
    const wf_folded form = wf_fold_title(word);
    const char *key = wf_arena_text(&self->text, form.text, strlen(form.text));
    if (!wf_had_memory(self->findings, own.word && key && wf_names_add(&self->exact, own.word, 0)))
        return;
    const uint32_t first = wf_names_find(&self->folded, key);
    if (first >= self->spellings.count) {
        wf_had_memory(self->findings, wf_array_push(&self->spellings, own) &&
                                          wf_names_add(&self->folded, key, (uint32_t)self->spellings.count - 1));
        return;
    }
    const spelling *other = &self->spellings.items[first];
    wf_report(self->findings, WF_REMARK, (wf_where){cited.file, cited.line, 0, NULL},
              "the %s %s does not match %s of %s:%u; spell them alike if they are one", self->noun,
              wf_quote(own.word).text, wf_quote(other->word).text, other->cited.file, other->cited.line);
}

static void free_words(word_list *self)
{
    wf_names_free(&self->exact);
    wf_names_free(&self->folded);
    wf_array_free(&self->spellings);
    wf_arena_free(&self->text);
}

void wf_check_spellings(const wf_blueprint *blueprint, wf_findings *findings)
{
    word_list kinds = {.findings = findings, .noun = "kind"}, tags = {.findings = findings, .noun = "tag"};
    for (size_t i = 0; i < blueprint->links.count; i++) {
        const wf_link_def *link = &blueprint->links.items[i];
        note_word(&kinds, link->kind, strlen(link->kind), link->cited);
    }
    for (size_t i = 0; i < blueprint->places.count; i++)
        for (const char *at = blueprint->places.items[i].tags; *at; at += *at == ';') {
            const size_t length = strcspn(at, ";");
            note_word(&tags, at, length, blueprint->places.items[i].cited);
            at += length;
        }
    free_words(&kinds);
    free_words(&tags);
}
