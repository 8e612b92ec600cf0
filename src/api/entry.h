/* What every entry point shares. An entry point is one line around a static function that checks
 * the arguments and does the work:
 *
 *     GrB_Info GrB_Matrix_clear(GrB_Matrix A)
 *     {
 *         return ENTER(A, clear((struct object *)A));
 *     }
 */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "ops/call.h"

extern _Atomic bool library_is_started;

/* Evaluates `work` if the library is started. Its message, with the call's name in front, is left
 * for GrB_error on `subject`, which is the call's output or else NULL. */
#define ENTER(subject, work) ENTER_AS(__func__, subject, work)
#define ENTER_AS(name, subject, work) api_leave(name, subject, api_enter() ? (work) : GrB_PANIC)

bool api_enter(void);
GrB_Info api_leave(const char *name, void *subject, GrB_Info info);

/* `what` is the argument's name in the standard, for the message. */
GrB_Info check_pointer(const void *pointer, const char *what);
GrB_Info check_handle(const void *handle, enum handle_kind kind, const char *what);
GrB_Info check_optional_handle(const void *handle, enum handle_kind kind, const char *what);

/* check_handle refuses a distributed matrix. A call that supports one uses this instead. */
GrB_Info check_any_handle(const void *handle, enum handle_kind kind, const char *what);

/* "A holds point, which cannot be cast to GrB_FP32, the type of the multiply's x". A NULL `to`
 * takes any type. */
GrB_Info check_cast(const struct type *to, const char *to_what, const struct type *from,
                    const char *from_what);

struct descriptor {
    struct handle handle;
    bool replace;
    bool mask_structural;
    bool mask_complemented;
    bool transpose_first;
    bool transpose_second;
    /* SuiteSparse's further fields, as they were set. */
    int method;
    int sort;
    int compression;
    int import;
    int row_index_list;
    int column_index_list;
    int value_list;
};

/* The defaults for NULL. */
GrB_Info check_descriptor(const struct descriptor **checked, const void *descriptor);

#endif
