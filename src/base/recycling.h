/* The system clears each fresh page, which can take a fifth of a call that fills a large array, and
 * malloc keeps no block above 32 MB. So when a loop frees large blocks of the same size again and
 * again, they are kept for its next call. They are held to a multiple of the large arrays in use,
 * and give way to a large block of any other size: they add little to a program's peak, and go with
 * its last matrix. */
#ifndef BASE_RECYCLING_H
#define BASE_RECYCLING_H

#include <stdbool.h>
#include <stddef.h>

/* Every array is announced as it comes into use, and as it goes. */
void recycling_note_array(size_t bytes);
void recycling_forget_array(size_t bytes);

/* Keeps or frees a block that came from memory_new. */
void recycle(void *block, size_t bytes);

/* A kept block of this size or a little more, or NULL. */
void *recycled_block(size_t bytes);

/* Frees kept blocks of at least so many bytes in all, or all of them. Says whether it freed any. */
bool recycling_make_room(size_t bytes);

/* Stopping frees what is kept. */
void recycling_start(void);
void recycling_stop(void);

#endif
