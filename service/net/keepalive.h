/* How soon a client whose machine has vanished is noticed. The system's own delay is two hours. */
#ifndef WF_NET_KEEPALIVE_H
#define WF_NET_KEEPALIVE_H

/* For all that this process goes on to accept at a TCP port. Where that cannot be done, the system's delay stays. */
void wf_keepalive_hasten(int port);

#endif
