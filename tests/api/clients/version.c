/* A program that knows nothing of Weft, and says which library it was given. Built with IMPOSTOR,
 * it is instead the library that it would get without `weft run`. */
#include <stdio.h>

enum { LIBRARY_VER_MAJOR = 11 };

int GrB_init(int mode);
int GxB_Global_Option_get_INT32(int field, int *value);

#ifdef IMPOSTOR
int GrB_init(int mode)
{
    return mode;
}

int GxB_Global_Option_get_INT32(int field, int *value)
{
    return *value = -field;
}
#else
int main(int count, char **arguments)
{
    int major = 0;
    GrB_init(0);
    GxB_Global_Option_get_INT32(LIBRARY_VER_MAJOR, &major);
    printf("version %d, given %s\n", major, arguments[count - 1]);
    return 3;
}
#endif
