/* A recipe from the cookbook: which rolls of a die came from a loaded one. A hidden Markov model is
 * decoded by one product for each roll, and then by following the back pointers. */
#include "must.h"

#include <weft/cookbook/viterbi.h>

enum { FAIR, LOADED, STATES, FACES = 6 };

static const char rolls[] = "3152414235126636665662666646153241325413";
enum { ROLLS = sizeof rolls - 1 };

static double chance_of(int face, GrB_Index state)
{
    return state == FAIR ? 1.0 / FACES : face == FACES ? 0.5 : 0.1;
}

/* Entry (i, j) scores going from state i to j, and then rolling this face. */
static GrB_Matrix step_for(int face, const weft_algebra *algebra)
{
    GrB_Matrix scores;
    GrB_Matrix step;
    must(GrB_Matrix_new(&scores, GrB_FP64, STATES, STATES));
    for (GrB_Index i = 0; i < STATES; i++)
        for (GrB_Index j = 0; j < STATES; j++)
            must(GrB_Matrix_setElement(scores, log((i == j ? 0.9 : 0.1) * chance_of(face, j)), i,
                                       j));
    must(weft_algebra_read(&step, algebra, scores));
    GrB_free(&scores);
    return step;
}

int main(void)
{
    weft_algebra algebra;
    GrB_Matrix steps[FACES];
    GrB_Vector best;
    viterbi trellis[ROLLS][STATES];
    must(GrB_init(GrB_NONBLOCKING));
    must(weft_algebra_new(&algebra, &viterbi_recipe));
    for (int face = 1; face <= FACES; face++)
        steps[face - 1] = step_for(face, &algebra);

    must(GrB_Vector_new(&best, algebra.type, STATES));
    must(GrB_Vector_setElement_UDT(best, &(viterbi){0, 0}, FAIR));
    for (int t = 0; t < ROLLS; t++) {
        must(GrB_vxm(best, NULL, NULL, algebra.semiring, best, steps[rolls[t] - '1'], NULL));
        must(GrB_Vector_extractTuples_UDT(NULL, trellis[t], &(GrB_Index){STATES}, best));
    }

    char dice[ROLLS + 1] = "";
    const viterbi *last = trellis[ROLLS - 1];
    GrB_Index state = last[LOADED].score > last[FAIR].score ? LOADED : FAIR;
    for (int t = ROLLS - 1; t >= 0; t--) {
        dice[t] = state == LOADED ? '^' : '.';
        state = trellis[t][state].back;
    }
    printf("rolls      %s\nloaded     %s\n", rolls, dice);

    GrB_free(&best);
    for (int k = 0; k < FACES; k++)
        GrB_free(&steps[k]);
    weft_algebra_free(&algebra);
    must(GrB_finalize());
    return EXIT_SUCCESS;
}
