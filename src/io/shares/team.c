/* weft_read as a call that all ranks make together. */
#include "io/shares/shares.h"

#include "io/edges/ids.h"

#include <sys/stat.h>

GrB_Info check_not_pipe(const char *path)
{
    struct stat facts;
    if (strcmp(path, "-") != 0 &&
        (stat(path, &facts) != 0 || S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%s: several ranks cannot share a pipe; save it as a file first",
                path);
}

/* A matrix that each rank has read whole is distributed afterwards. */
GrB_Info read_as_team(weft_input *result, const char *source, const weft_read_options *options)
{
    weft_input made = {0};
    team_begin("read");
    GrB_Info info = read_source(result ? &made : NULL, source, options, NULL, true);
    struct object *object = (struct object *)made.matrix;
    if (object && !is_distributed(object) && object_width(object) != 1)
        info = distribute(object);
    info = team_end(info);
    if (info == GrB_SUCCESS && result)
        *result = made;
    else
        input_free(&made);
    return info;
}
