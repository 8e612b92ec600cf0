/* The formats that hold a bare matrix: Matrix Market, SciPy's .npz and the serialized .grb. What
 * else Weft knows of the matrix goes into notes, where other programs pass over it. A note is a
 * line, the same in all three:
 *
 *     %%Weft KEY WORD...
 *
 * graph.c and table.c say which keys there are. */
#ifndef IO_SAVED_SAVED_H
#define IO_SAVED_SAVED_H

#include "base/text.h"
#include "io/formats.h"
#include "object/object.h"

#define NOTE_MARK "%%Weft"
#define NPZ_NOTES "weft.txt"
#define SAVED_ENDINGS ".mtx .npz .grb"

struct saved {
    struct object *object;
    struct text notes;
    bool symmetric; /* the format itself vouches for the pattern */
    bool is_sealed; /* a checksum shows that the notes were written for this matrix */
    int64_t lines;  /* entries, as the file lists them */
};

static inline struct span notes_of(const struct saved *saved)
{
    const char *chars = saved->notes.chars ? saved->notes.chars : "";
    return (struct span){chars, chars + saved->notes.length};
}

/* Each format's writer. Their loaders are in formats.h. */
GrB_Info store_market(weft_output *output, const struct saved *saved);
GrB_Info store_npz(weft_output *output, const struct saved *saved);
GrB_Info store_grb(weft_output *output, const struct saved *saved);

/* write.c: a finished object of a built-in type, with no more rows or columns than ids. */
GrB_Info check_writable(struct object *object, const weft_ids *ids);

/* saved.c */

/* Free `saved` even if this fails. */
GrB_Info saved_load(struct saved *saved, struct text_input *input, saved_loader *load,
                    bool ignore_values);
void saved_free(struct saved *saved);

/* The path's ending gives the format; by default it is Matrix Market. */
GrB_Info saved_store(const char *path, const struct saved *saved);

/* Appends a note. Its last word is `text`, with blanks, control characters and % written as in a
 * URL, so it may be any string. */
void add_note(struct saved *saved, const char *key, const char *text);

/* Takes notes up to one with the key, and gives the words after that. False if there is none. */
bool take_note(struct span *notes, const char *key, struct span *words);
bool has_note(const struct saved *saved, const char *key);

/* Writes the text of a note's last word, which is no longer than the word, and a NUL. Returns the
 * end of that, or NULL if the word is damaged. */
char *decode_note(char *to, struct span words);

#endif
