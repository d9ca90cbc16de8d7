/* Requests over TCP, one of which the server is slow to answer. The client estimates how far the
 * server's clock is ahead from its quickest exchange.
 * Usage: remote server SLOW_REQUEST | remote client ADDRESS COUNT */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void serve(struct sockaddr_in address, long slow)
{
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (void *)&address, sizeof address) != 0)
        abort();
    listen(listener, 1);
    int fd = accept(listener, NULL, NULL);
    for (long request; read(fd, &request, sizeof request) > 0;) {
        if (request == slow)
            usleep(500000);
        write(fd, &(long){now()}, sizeof(long));
    }
    printf("server pid=%d slow=%ld\n", getpid(), slow);
}

static void ask(struct sockaddr_in address, long count)
{
    int fd;
    while (connect(fd = socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address))
        close(fd), sleep(1);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    long quickest = 1L << 62, ahead = 0, answer;
    for (long request = 0; request < count; request++) {
        long sent = now();
        write(fd, &request, sizeof request);
        read(fd, &answer, sizeof answer);
        long trip = now() - sent;
        if (trip < quickest)
            quickest = trip, ahead = answer - sent - trip / 2;
        usleep(20000);
    }
    printf("client pid=%d server_ahead_ns=%ld within_ns=%ld\n", getpid(), ahead, quickest / 2);
}

int main(int argc, char **argv)
{
    struct sockaddr_in address = {AF_INET, htons(7000)};
    if (argv[1][0] == 's')
        serve(address, strtol(argv[2], NULL, 10));
    else if (inet_aton(argv[2], &address.sin_addr))
        ask(address, strtol(argv[3], NULL, 10));
    return 0;
}
