/* The ids of all ranks, each of which has ranked those of its own edges. */
#include "io/shares/shares.h"

#include "base/memory.h"
#include "io/edges/ids.h"

static GrB_Info add_ids_of(int rank, weft_ids **all, weft_ids *own)
{
    GrB_Info info;
    int64_t sizes[2] = {own->count, (int64_t)own->char_count};
    CHECK(team_broadcast(rank, sizes, sizeof sizes));
    weft_ids *given = rank == team.rank ? own : ids_new(sizes[0], (size_t)sizes[1]);
    if (!given)
        return GrB_OUT_OF_MEMORY;
    TRY(team_broadcast(rank, given->keys, bytes_for(given->count, sizeof *given->keys)));
    TRY(team_broadcast(rank, given->chars, given->char_count));
    if (given->count)
        TRY(gather_ids(all, given));
done:
    if (given != own)
        memory_free(given);
    return info;
}

GrB_Info unite_ids(weft_ids **ids, struct entry_list *list)
{
    GrB_Info info;
    weft_ids *own = *ids;
    TRY((*ids = ids_new(0, 0)) ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    for (int rank = 0; rank < team.size; rank++)
        TRY(add_ids_of(rank, ids, own));
    find_places(own->keys, own, *ids);
    if ((*ids)->count > UINT32_MAX)
        TRY(entry_list_set_wide(list, true));
    entry_list_renumber(list, own->keys);
done:
    memory_free(own);
    return info;
}
