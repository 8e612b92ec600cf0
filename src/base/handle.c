#include "base/handle.h"

#include "base/memory.h"

#include <stdlib.h>

void handle_free(struct handle *handle)
{
    handle->kind = HANDLE_FREED;
    memory_free(handle->name);
    free(handle->error);
    memory_free(handle);
}
