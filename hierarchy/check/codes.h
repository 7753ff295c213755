/* The kinds of flaw, each with its severity. docs/checking.md describes them. */
#ifndef WF_CHECK_CODES_H
#define WF_CHECK_CODES_H

/* clang-format off */
#define WF_FLAW_KINDS(X) \
    X(left_out, WF_ERROR) X(warp_loop, WF_ERROR) X(hub_without_exit, WF_ERROR) X(hub_without_entrance, WF_ERROR) \
    X(swapped_axes, WF_WARNING) X(wrong_column, WF_WARNING) X(odd_value, WF_WARNING) X(similar_attribute, WF_WARNING) \
    X(trap, WF_WARNING) X(no_way_in, WF_WARNING) X(lands_in_trigger, WF_WARNING) X(goes_nowhere, WF_WARNING) \
    X(duplicate_link, WF_WARNING) X(duplicate_place, WF_WARNING) X(in_wall, WF_WARNING) X(build_warning, WF_WARNING) \
    X(exit_by_cast, WF_NOTE) X(exit_by_condition, WF_NOTE) X(cut_off_place, WF_NOTE) X(unlinked_zone, WF_NOTE) \
    X(unused_area, WF_NOTE)
/* clang-format on */

#define WF_FLAW_CONSTANT(code, severity) WF_FLAW_##code,
#define WF_FLAW_WORD(code, severity) #code,

typedef enum wf_flaw_kind { WF_FLAW_KINDS(WF_FLAW_CONSTANT) WF_FLAW_KIND_COUNT } wf_flaw_kind;

#endif
