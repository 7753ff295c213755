#include "navmesh/mend/mender.h"

#include <stdio.h>
#include <string.h>

enum { EFFORT_AT_LEAST = 200000000, EFFORT_PER_CORNER = 2000 };

static wf_status run_steps(wf_mender *mender, wf_mesh *mesh)
{
    WF_TRY(wf_mend_check(mender));
    WF_TRY(wf_mend_weld(mender));
    WF_TRY(wf_mend_make_cells(mender));
    WF_TRY(wf_mend_pair(mender));
    WF_TRY(wf_mend_find_joints(mender));
    WF_TRY(wf_mend_settle_joints(mender));
    WF_TRY(wf_mend_stitch(mender));
    WF_TRY(wf_mend_merge(mender));
    WF_TRY(wf_mend_write_faces(mender, mesh));
    return wf_mend_write_relief(mender, mesh);
}

wf_status wf_mesh_mend(const wf_faces *faces, const wf_relief *relief, const wf_mend_options *options, wf_mesh *mesh,
                       wf_mend_report *report, wf_error *error)
{
    *mesh = (wf_mesh){0};
    *report = (wf_mend_report){.faces_given = wf_face_count(faces), .bad_face = WF_NONE};
    wf_mender mender = {
        .faces = faces,
        .relief = relief && relief->first.count > 0 ? relief : NULL,
        .options = *options,
        .report = report,
        .error = error,
        .effort_left = EFFORT_AT_LEAST + (uint64_t)EFFORT_PER_CORNER * faces->corners.count,
    };
    wf_status status = run_steps(&mender, mesh);
    if (status != WF_OK)
        wf_mesh_free(mesh);
    wf_array_free(&mender.points);
    wf_array_free(&mender.edges);
    wf_array_free(&mender.cells);
    wf_array_free(&mender.outlines);
    wf_array_free(&mender.joints);
    free(mender.welded);
    free(mender.edge_of_side);
    return status;
}

wf_mend_summary wf_mend_summarise(const wf_mend_report *report)
{
    const struct {
        const char *verb;
        uint32_t count;
        const char *one, *many;
    } deeds[] = {
        {"welded", report->repeated, "repeated vertex", "repeated vertices"},
        {"welded", report->nearby, "near-duplicate vertex", "near-duplicate vertices"},
        {"stitched", report->stitched, "seam", "seams"},
        {"turned", report->turned, "face wound the other way", "faces wound the other way"},
        {"split", report->concave, "concave face", "concave faces"},
        {"dropped", report->slivers, "degenerate face of no area", "degenerate faces of no area"},
        {"dropped", report->doubles, "face given twice", "faces given twice"},
        {"parted", report->pinches, "touch at a lone vertex", "touches at a lone vertex"},
    };
    wf_mend_summary summary;
    snprintf(summary.text, sizeof summary.text, "%u face%s became %u polygon%s in %u island%s", report->faces_given,
             report->faces_given == 1 ? "" : "s", report->polygons, report->polygons == 1 ? "" : "s", report->islands,
             report->islands == 1 ? "" : "s");
    char separator = ';';
    for (size_t i = 0; i < WF_COUNT_OF(deeds); i++) {
        if (deeds[i].count == 0)
            continue;
        size_t used = strlen(summary.text);
        snprintf(summary.text + used, sizeof summary.text - used, "%c %s %u %s", separator, deeds[i].verb,
                 deeds[i].count, deeds[i].count == 1 ? deeds[i].one : deeds[i].many);
        separator = ',';
    }
    return summary;
}
