/* A scene as an SVG animation, which needs no script. */
#ifndef WF_TOOLS_SCENES_FILM_H
#define WF_TOOLS_SCENES_FILM_H

#include "service/ops/scene/scene.h"
#include "service/ops/spectator.h"
#include "tools/wayfare/question.h"

typedef struct wf_film {
    const wf_scene *scene;
    uint64_t every;  /* it keeps one tick of so many, and the last... */
    size_t stride;   /* ...and one unit of so many... */
    size_t cast;     /* ...which makes this many */
    size_t frames;   /* so far */
    uint64_t ticks;  /* likewise */
    wf_point *spots; /* by frame, then by unit */
} wf_film;

/* Free `spots` either way. */
wf_status wf_film_begin(wf_film *film, const wf_scene *scene, wf_error *error);

/* Takes any frames in order, provided that those it keeps are among them. */
void wf_film_add_frame(wf_film *film, const wf_scene_frame *frame);

/* Asks the question's endpoint for the floor. */
wf_status wf_film_save(const wf_film *film, const char *file, const wf_question *question, wf_error *error);

#endif
