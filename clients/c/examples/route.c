/* Asks the demo world for the way from the inn to the lighthouse. Give it one or more servers' URLs. */
#include <stdio.h>

#include "wayfare_client.h"

static void print_itinerary(const wf_trip *trip)
{
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        if (leg->type == WF_LEG_WALK)
            printf("walk %.1f in %s\n", leg->length, leg->from.name);
        else
            printf("take %s to %s\n", leg->name, leg->to.name);
    }
    printf("%.1f s, price %lld\n", trip->time, (long long)trip->price);
}

int main(int argc, char **argv)
{
    const wf_position inn = {"inn", 0, {0, 0, 0}}, lighthouse = {"lighthouse", 0, {0, 0, 0}};
    wf_client *client;
    wf_error error;
    if (wf_client_open((const char *const *)argv + 1, (size_t)argc - 1, NULL, &client, &error) != WF_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    const wf_trip *trip;
    wf_request *request = wf_client_route(client, &inn, &lighthouse, NULL, NULL);
    const wf_status status = wf_request_get_trip(request, &trip, &error);
    const char *code = wf_request_code(request);
    if (status == WF_OK)
        print_itinerary(trip);
    else
        (void)fprintf(stderr, "%s: %s\n", *code ? code : wf_status_name(status), error.message);
    wf_request_close(request);
    wf_client_close(client);
    return status == WF_OK ? 0 : 1;
}
