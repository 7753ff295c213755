/* The page of a comparison: rows of panels that all show the same view. */
#include "tools/wayfare/picture/picture.h"

#include <math.h>

#include "tools/wayfare/picture/legend.h"

enum { COLUMNS = 3, CAPTION_HEIGHT = 20 };

static const double PITCH = (WF_PAGE_WIDTH - 2.0 * WF_MARGIN + WF_GAP) / COLUMNS;

/* The steps of all the journeys, borrowed, make one whose frame holds every search. */
static wf_status frame_all(wf_panel *panel, wf_endpoint *endpoint, wf_error *error)
{
    wf_journey all = {.links = 0};
    bool gathered = true;
    for (size_t i = 0; i < panel->plan->journeys.count; i++) {
        const wf_journey *journey = &panel->plan->journeys.items[i];
        for (size_t k = 0; gathered && k < journey->steps.count; k++)
            gathered = wf_array_push(&all.steps, journey->steps.items[k]);
    }
    const wf_status status = gathered ? wf_panel_frame(panel, &all, endpoint, error) : wf_fail_memory(error);
    wf_array_free(&all.steps);
    return status;
}

static wf_status draw_entrants(wf_page *page, wf_panel *panel, const wf_entrant *entrants, wf_error *error)
{
    for (size_t i = 0; i < panel->plan->journeys.count; i++) {
        if (i % COLUMNS == 0) {
            panel->top = page->height + WF_TITLE_HEIGHT;
            page->height = panel->top + panel->height + CAPTION_HEIGHT + WF_GAP / 2.0;
        }
        panel->left = round(WF_MARGIN + PITCH * (double)(i % COLUMNS));
        panel->number = i + 1;
        panel->twin = i ? 1 : 0;
        fputs("<g class=\"zone\">\n", page->out);
        wf_page_title(page->out, panel, entrants[i].name, entrants[i].outcome.text);
        WF_TRY(wf_panel_draw(page->out, panel, &panel->plan->journeys.items[i], error));
        wf_pen_write(page->out, &(wf_lettering){12, WF_INK_FAINT, "start", false},
                     (wf_pixel){panel->left + 1, panel->top + panel->height + 17}, panel->width, entrants[i].work.text);
        fputs("</g>\n", page->out);
    }
    page->height += WF_GAP / 2.0;
    return WF_OK;
}

/* The zone of the journey's longest walk, or else of its start. */
static const char *zone_to_show(const wf_journey *journey)
{
    const wf_step *longest = journey->steps.items;
    for (size_t i = 0; i < journey->steps.count; i++)
        if (journey->steps.items[i].length > longest->length)
            longest = &journey->steps.items[i];
    return longest->from.zone;
}

wf_status wf_picture_save_contest(const char *file, const wf_plan *plan, const wf_entrant *entrants,
                                  wf_endpoint *endpoint, wf_error *error)
{
    for (size_t i = 0; i < plan->journeys.count; i++)
        if (plan->journeys.items[i].steps.count == 0)
            return wf_fail(error, WF_BAD_REQUEST, "the start is the goal, so there is nothing to draw");
    wf_legend legend = {.links = false};
    wf_panel panel = {.plan = plan, .legend = &legend, .zone = zone_to_show(plan->journeys.items)};
    panel.width = floor(PITCH - WF_GAP);
    panel.height = round(panel.width * 0.84);
    char title[3 * sizeof(wf_words)], summary[2 * sizeof(wf_words)];
    (void)snprintf(title, sizeof title, "%s \u2192 %s", plan->from.text, plan->goal.label.text);
    (void)snprintf(summary, sizeof summary, "what each algorithm searches in %s", wf_say_name(panel.zone).text);
    wf_page page;
    WF_TRY(wf_page_begin(&page, error));
    wf_page_heading(page.out, 0, 24, title, summary);
    page.height = WF_HEADING_HEIGHT;
    wf_status status = frame_all(&panel, endpoint, error);
    if (status == WF_OK)
        status = draw_entrants(&page, &panel, entrants, error);
    wf_panel_release(&panel);
    wf_legend_draw(&page, &legend, plan);
    return wf_page_end(&page, status, file, title, error);
}
