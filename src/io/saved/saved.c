#include "io/saved/saved.h"

#include "io/output.h"
#include "ops/distributed/distributed.h"

static GrB_Info check_notes(const struct saved *saved)
{
    return saved->notes.failed ? fail(GrB_OUT_OF_MEMORY, "out of host memory") : GrB_SUCCESS;
}

GrB_Info saved_load(struct saved *saved, struct text_input *input, saved_loader *load,
                    bool ignore_values)
{
    *saved = (struct saved){0};
    CHECK(load(saved, input, ignore_values));
    if (saved->notes.length && saved->notes.chars[saved->notes.length - 1] != '\n')
        text_append(&saved->notes, "\n", 1);
    return check_notes(saved);
}

void saved_free(struct saved *saved)
{
    any_object_free(saved->object);
    text_free(&saved->notes);
}

GrB_Info saved_store(const char *path, const struct saved *saved)
{
    weft_output *output;
    CHECK(check_notes(saved));
    CHECK(output_open(&output, path));
    return output_finish(output, has_ending(path, ".npz")   ? store_npz(output, saved)
                                 : has_ending(path, ".grb") ? store_grb(output, saved)
                                                            : store_market(output, saved));
}

void add_note(struct saved *saved, const char *key, const char *text)
{
    text_printf(&saved->notes, "%s %s%s", NOTE_MARK, key, *text ? " " : "");
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] > ' ' && text[plain] != '%')
            plain++;
        text_append(&saved->notes, text, plain);
        text += plain;
        if (*text)
            text_printf(&saved->notes, "%%%02X", (unsigned)*text++);
    }
    text_append(&saved->notes, "\n", 1);
}

bool take_note(struct span *notes, const char *key, struct span *words)
{
    size_t length = strlen(key);
    while (!span_is_empty(*notes)) {
        *words = take_line(notes);
        /* Most notes are ids, which a search for another key passes over by one letter. */
        if (span_length(*words) < sizeof NOTE_MARK + length || words->at[sizeof NOTE_MARK] != *key)
            continue;
        words->at += sizeof NOTE_MARK;
        if (spans_match(take_word(words), (struct span){key, key + length}))
            return true;
    }
    return false;
}

bool has_note(const struct saved *saved, const char *key)
{
    struct span words;
    struct span notes = notes_of(saved);
    return take_note(&notes, key, &words);
}

static int hex_digit(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : c >= 'A' && c <= 'F' ? c - 'A' + 10 : -256;
}

char *decode_note(char *to, struct span words)
{
    for (struct span word = take_word(&words); !span_is_empty(word); word.at++) {
        int byte = (unsigned char)*word.at;
        if (byte == '%') {
            if (span_length(word) < 3)
                return NULL;
            byte = 16 * hex_digit(word.at[1]) + hex_digit(word.at[2]);
            word.at += 2;
        }
        if (byte <= 0)
            return NULL;
        *to++ = (char)byte;
    }
    *to++ = '\0';
    return span_is_empty(take_word(&words)) ? to : NULL;
}
