/* The window is optional, so it is made with POSIX's calls, whose failure is quiet and harms no
 * other rank. Its name lasts only until all ranks have opened it. */
#include "window.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { NAME_BYTES = 64 };

/* Its pages are reserved now, or a full file system would give a signal later. The name is left
 * empty if there is no such object. */
static void create(char name[NAME_BYTES])
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, NAME_BYTES, "/weft-%d-%ld", getpid(), now.tv_nsec);
    int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0) {
        name[0] = '\0';
        return;
    }
    if (posix_fallocate(file, 0, WINDOW_BYTES) != 0) {
        shm_unlink(name);
        name[0] = '\0';
    }
    close(file);
}

static void *map(const char *name)
{
    int file = name[0] ? shm_open(name, O_RDWR, 0) : -1;
    if (file < 0)
        return NULL;
    void *window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return window == MAP_FAILED ? NULL : window;
}

void *window_open(MPI_Comm machine)
{
    char name[NAME_BYTES] = "";
    int rank;
    MPI_Comm_rank(machine, &rank);
    if (rank == 0)
        create(name);
    void *window =
        MPI_Bcast(name, NAME_BYTES, MPI_CHAR, 0, machine) == MPI_SUCCESS ? map(name) : NULL;
    int all_have_it = window != NULL;
    if (MPI_Allreduce(MPI_IN_PLACE, &all_have_it, 1, MPI_INT, MPI_MIN, machine) != MPI_SUCCESS)
        all_have_it = 0;
    if (rank == 0 && name[0])
        shm_unlink(name);
    if (all_have_it)
        return window;
    window_close(window);
    return NULL;
}

void window_close(void *window)
{
    if (window)
        munmap(window, WINDOW_BYTES);
}
