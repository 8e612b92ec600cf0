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

/* One block for memory_free, with room for `count` keys and perhaps for names; or NULL. */
weft_ids *ids_new(int64_t count, size_t char_count);
void input_free(weft_input *input);

/* Of ids that are names. */
static inline const char *ids_name(const weft_ids *ids, int64_t vertex)
{
    return ids->chars + ids->keys[vertex];
}

/* 7, and also 007, 7.0 and 7e0; but not 7.000, which may mean 7000. */
bool parse_numeric_id(struct span text, uint64_t *id);

/* Orders a vertex's id as strcmp does against a number, or against a name if that is not NULL. */
int ids_compare(const weft_ids *ids, int64_t vertex, uint64_t number, const char *name);

/* names.c */

struct name_table {
    weft_ids met;        /* in the order of first appearance */
    size_t key_capacity; /* in bytes */
    size_t char_capacity;
    uint64_t *slots; /* 0, or part of a name's hash above its number plus 1 */
    int64_t slot_count;
};

/* Numbers names from 0, as they are met. The prefix is put before the name. */
GrB_Info name_table_add(struct name_table *table, struct span prefix, struct field name,
                        uint64_t *number);
void name_table_free(struct name_table *table);

/* names.c and numbers.c: these make the ids from a list's indices, which are names that the table
 * has numbered or else numbers, and replace the indices by their ranks. */
GrB_Info rank_names(weft_ids **ids, const struct entry_list *list, const struct name_table *table);
GrB_Info rank_numbers(weft_ids **ids, const struct entry_list *list);

/* ids.c: one or the other, among the ids of all ranks if the list is shared. The list then has a
 * row and a column for each id. */
GrB_Info rank_ids(weft_ids **ids, struct entry_list *list, const struct name_table *names);

/* share.c */

/* Replaces some ids, which may be NULL, with their union with others. */
GrB_Info gather_ids(weft_ids **all, const weft_ids *more);

/* Where each of some ids is among all. `places` may be the keys of the first. */
void find_places(uint64_t *places, const weft_ids *some, const weft_ids *all);

#endif
