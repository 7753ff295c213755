#include "service/net/keepalive.h"

#include <dirent.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { IDLE_SECONDS = 60, PROBE_SECONDS = 10, PROBES = 5 };

static bool listens_at(int descriptor, int port)
{
    int listening = 0;
    struct sockaddr_storage place;
    socklen_t flag_size = sizeof listening, size = sizeof place;
    char number[NI_MAXSERV];
    return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listening, &flag_size) == 0 && listening &&
           getsockname(descriptor, (struct sockaddr *)&place, &size) == 0 &&
           getnameinfo((struct sockaddr *)&place, size, NULL, 0, number, sizeof number, NI_NUMERICSERV) == 0 &&
           strtol(number, NULL, 10) == port;
}

/* nng has no such options, and shows no descriptor. A connection inherits them from its listener. */
void wf_keepalive_hasten(int port)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] == '.' || !listens_at(descriptor, port))
            continue;
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, &(int){IDLE_SECONDS}, sizeof(int));
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_SECONDS}, sizeof(int));
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
    }
    (void)closedir(descriptors);
}
