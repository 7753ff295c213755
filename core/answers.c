#include "core/answers.h"

const wf_leg *wf_trip_leg(const wf_trip *trip, size_t index)
{
    return trip && index < trip->leg_count ? &((const wf_trip_store *)trip)->legs.items[index] : NULL;
}

const wf_trip *wf_trip_alternative(const wf_trip *trip, size_t index)
{
    return trip && index < trip->alternative_count ? &((const wf_trip_store *)trip)->alternatives[index].trip : NULL;
}

const wf_reason *wf_explanation_reason(const wf_explanation *explanation, size_t index)
{
    return explanation && index < explanation->reason_count ? &((const wf_reasons *)explanation)->list.items[index]
                                                            : NULL;
}
