/* The widths of the integers that an object hands over. SuiteSparse calls the settings hints, but
 * programs that set one count on it. Weft converts on the way out, and computes in its own widths.
 */
#include "object/loans.h"

int object_asked_bits(const struct object *object, enum index_hint hint)
{
    /* A program may undo a global hint once its matrices are made. */
    int bits = object->hints[hint]
                   ? object->hints[hint]
                   : (int)larger(object->hints_when_written[hint], object_defaults.hints[hint]);
    int64_t limit = hint == HINT_ROWS      ? object_height(object)
                    : hint == HINT_COLUMNS ? object_width(object)
                                           : object->stored.slots;
    return bits == 32 && limit > INT32_MAX ? 64 : bits;
}

enum part part_of_hint(const struct object *object, enum index_hint hint)
{
    if (hint == HINT_OFFSETS)
        return PART_STARTS;
    return (hint == HINT_ROWS) == object->by_column ? PART_COLUMNS : PART_ROWS;
}

struct arrays object_arrays(const struct object *object, int64_t entries)
{
    struct arrays arrays = arrays_of_matrix(&object->stored, object->by_column);
    arrays.jumbled = object->jumbled;
    if (object->loan)
        arrays = object->loan->arrays;
    arrays.entries = (uint64_t)entries;
    return arrays;
}

int object_bits(const struct object *object, enum index_hint hint)
{
    struct array array = object_arrays(object, 0).parts[part_of_hint(object, hint)];
    int asked = object_asked_bits(object, hint);
    if (matrix_is_dense(&object->stored))
        return 64;
    if (asked && !buffer_is_editable(array.buffer))
        return asked;
    return array.narrow ? 32 : 64;
}
