/* The ids of vertices. A vertex is its id's rank, so the order of a file's lines does not matter.
 */
#ifndef IO_EDGES_IDS_H
#define IO_EDGES_IDS_H

#include "io/entry_list.h"
#include "weft/io.h"

struct weft_ids {
    int64_t count;
    uint64_t *keys; /* in the ids' order: the numbers, or where the names start in `chars` */
    char *chars;    /* names, each with its NUL; NULL if ids are numbers */
    size_t char_count;
};

/* ids.c */

/* With room for `count` keys, and for names unless `char_count` is 0. NULL if memory runs out. */
weft_ids *ids_new(int64_t count, size_t char_count);
void ids_free(weft_ids *ids);
void input_free(weft_input *input);

/* Of ids that are names. */
static inline const char *ids_name(const weft_ids *ids, int64_t vertex)
{
    return ids->chars + ids->keys[vertex];
}

/* 7, and also 007, 7.0 and 7e0; but not 7.000, which may mean 7000. */
bool parse_numeric_id(struct span text, uint64_t *id);

/* Both take a number, or a name if that is not NULL. The first orders as strcmp does, and the
 * second gives how many ids come before. */
int ids_compare(const weft_ids *ids, int64_t vertex, uint64_t number, const char *name);
int64_t ids_rank(const weft_ids *ids, uint64_t number, const char *name);

/* numbers.c: makes the ids from a list's indices, and replaces those by their ranks. */
GrB_Info rank_numbers(weft_ids **ids, const struct entry_list *list);

/* share.c: the ids that some rank has take the place of this rank's, and so do their ranks in the
 * list. It is collective. */
GrB_Info unite_ids(weft_ids **ids, struct entry_list *list);

/* names.c */

struct name_table {
    weft_ids met; /* in the order of first appearance */
    size_t char_capacity;
    uint64_t *slots; /* 0, or part of a name's hash above its number plus 1 */
    int64_t slot_count;
};

/* Numbers names from 0, as they are met. The prefix is put before the name. */
GrB_Info name_table_add(struct name_table *table, struct span prefix, struct field name,
                        uint64_t *number);
void name_table_free(struct name_table *table);

/* The same as rank_numbers, for indices that the table gave. */
GrB_Info rank_names(weft_ids **ids, const struct entry_list *list, const struct name_table *table);

#endif
