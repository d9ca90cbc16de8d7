/* Pipes and sockets, and which two sockets are the ends of one connection. */
#pragma once

#include "io/kernel.h"

/* How the name of a socket begins if its process made the connection. */
#define TL_CLIENT_SOCKET_LABEL "socket to"

typedef struct TlSockets TlSockets;

TlSockets *tl_sockets_new(TlKernel *kernel);
void tl_sockets_free(TlSockets *sockets);

/* @class and @payload are those of the call's entry. */
void tl_sockets_connect(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                        TlPayload payload);
/* For a call that makes pipes or sockets, or a connect. They are those of its exit. */
void tl_sockets_return(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                       TlPayload payload);
