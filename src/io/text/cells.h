/* What the lines and fields of delimited text hold, in edge lists and tables alike. */
#ifndef IO_TEXT_CELLS_H
#define IO_TEXT_CELLS_H

#include "io/text/numbers.h"

/* A cell such as #N/A, which must pass neither for a comment nor for a name. */
bool is_spreadsheet_error(struct span text);

/* Blank lines count too. */
bool is_comment(struct span line);
bool is_nonblank_comment(struct span line);

/* Row numbers have no name, or the one that pandas gives them on reading them back. */
static inline bool is_unnamed(struct span name)
{
    return span_is_empty(name) || span_begins_with(name, "Unnamed: 0");
}

enum cell { CELL_MISSING, CELL_NUMBER, CELL_TEXT };

/* A number may have its thousands parted, as in 12,345.6 or 12 345,6. A missing one is NaN. */
enum cell parse_cell(struct span text, char mark, double *value);

/* Under either decimal mark. */
bool may_be_number(struct span text);

enum letter_kind { NO_LETTER, DIGIT, CAPITAL, SMALL };

/* A bit for each kind that it has. */
int kinds_of_letters(struct span name);

/* Takes the next word off a name such as start_node, FromNodeId or gene1. Empty at the end. */
struct span take_name_word(struct span *name);

/* Whether a word of the name is in a list, as for is_one_of. */
bool has_word(struct span name, const char *list);

#endif
