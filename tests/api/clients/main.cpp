// A C++ program built through find_package(GraphBLAS), as LAGraph is.
#include <weft.h>

#include <iostream>

int main()
{
    GrB_Vector v = nullptr;
    GxB_FC64_t sum;
    if (GrB_init(GrB_NONBLOCKING) || weft_set_backend(WEFT_BACKEND_CPU) ||
        GrB_Vector_new(&v, GxB_FC64, 9) || GxB_Vector_setElement_FC64(v, GxB_CMPLX(1, 2), 3) ||
        GxB_Vector_setElement_FC32(v, GxB_CMPLXF(3, 4), 5) ||
        GxB_Vector_reduce_FC64(&sum, nullptr, GxB_PLUS_FC64_MONOID, v, nullptr))
        return 1;
    std::cout << "sum " << sum << '\n';
    return GrB_Vector_free(&v) || GrB_finalize();
}
