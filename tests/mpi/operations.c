/* Every supported operation against the oracle. */
#include "cases.h"

enum { HUB_ENTRIES = 256 };

static struct {
    int products[VXM + 1];
    int users;
    int empty_ranks;
    int hubs;
} met;

/* A long row with more than a quarter of the entries, which is over a rank's share. */
static bool has_hub(const struct model *model)
{
    for (int64_t k = 0; model && k < model->count; k += 1 + model->count / 8) {
        int64_t length = 0;
        EACH_ENTRY(entry, model)
            length += entry->i == model->entries[k].i;
        if (length >= HUB_ENTRIES && length > model->count / 4)
            return true;
    }
    return false;
}

static void note_case(const struct staged *staged)
{
    const struct call *call = staged->call;
    GrB_Index first;
    GrB_Index end;
    if (call->operation <= VXM)
        met.products[call->operation]++;
    met.users += call->add.is && call->add.type == TRIPLE;
    for (enum role role = INPUT_A; role <= INPUT_B; role++) {
        if (weft_own_rows(NULL, &first, &end, staged->objects[role]) != GrB_SUCCESS)
            continue;
        met.empty_ranks += first == end && call_model(call, role)->count > 0;
        met.hubs += has_hub(call_model(call, role));
    }
}

static void check_on_ranks(const struct library *weft, const struct call *call)
{
    if (!can_be_distributed(call))
        return;
    struct staged staged = stage_on_ranks(weft, call);
    note_case(&staged);
    REQUIRE(perform_on_ranks(&staged));
    GrB_Matrix output = staged.objects[OUTPUT];
    if (call->operands[OUTPUT]->model->width > 1 && !is_distributed(output))
        case_fail("the output is not distributed");
    check_gathered(&staged, true);
    unstage(&staged);
}

static void agree_with_the_oracle(void)
{
    int large = long_tests() || (ranks == 2 && !few_tests());
    for_each_supported_case(case_count(16, 2, 2, 12), case_count(large, 0, 0, 2), check_on_ranks);
    if (test_path() != PATH_GENERIC || few_tests() || getenv("WEFT_TEST_SEED"))
        return;
    cr_assert(met.products[MXM] && met.products[MXV] && met.products[VXM] && met.users);
    cr_assert(met.hubs, "no case had a hub");
    cr_assert(ranks == 1 || sum_of_ranks(met.empty_ranks), "no case left a rank without rows");
}

RANKS_TEST(operations, agree_with_the_oracle)
