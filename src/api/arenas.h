/* Which arena is current, and the fields that name one. See GraphBLAS/arenas.h. */
#ifndef API_ARENAS_H
#define API_ARENAS_H

#include "GraphBLAS/arenas.h"
#include "api/property.h"

/* Fails unless the arena has been given an allocator. */
GrB_Info check_arena(int arena);

/* Forgets all but arena 0. */
void arenas_reset(void);

/* GxB_ARENA_MALLOC plus an arena, and the like; no_such_property() for any other field. */
struct property arena_function(int field);

/* contexts.c: this thread's GxB_ARENA_DATA or GxB_ARENA_HEADER. */
int current_arena(int field);

#endif
