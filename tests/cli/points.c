/* The commands on clouds. */
#include "cli/run.h"
#include "tables/tables.h"

FILE_SUITE(point_commands);

static void put_cloud(void)
{
    put_text(
        "a.csv",
        "name,x,y,z,mass\nlost,nan,0,0,1\na,0,0,0,2\nb,1,0,0,3\nc,3,0,0,4\nd,9,0,0,5\ne,9,2,0,6\n");
}

Test(point_commands, sample)
{
    put_cloud();
    struct printed printed = WEFT(0, "sample", "a.csv", "-k", "3", "--json", "-o", "b.ply");
    check_contains(printed.out, "\"indices\": [1, 5, 3]");
    check_contains(printed.error, "cannot hold the text of column name");
    check_table_reads("b.ply", NULL, "x=0,9,3 y=0,2,0 z=0,0,0 mass=2,6,4");
    printed = WEFT(0, "sample", "a.csv", "-k", "9", "--start", "3", "--json");
    check_contains(printed.out, "\"indices\": [3, 5, 1, 4, 2]");
    check_contains(printed.error, "only 5 finite points");
    WEFT(0, "sample", "a.csv", "--voxel", "4", "-o", "b.csv");
    check_table_reads("b.csv", NULL, "x=1,9 y=0,0 z=0,0 name='b','d' mass=3,5");
    put_text("input", "0 0 0\n0 0 0\n1 0 0\n1 0 0\n");
    check_contains(WEFT(0, "sample", "-", "-k", "4", "--json").out, "\"indices\": [0, 2, 1, 3]");
}

Test(point_commands, keep_close_map_coordinates_apart)
{
    put_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double "
                      "y\nproperty double z\n"
                      "end_header\n5000000.123 0 0\n5000000.124 0 0\n5000000.126 0 0\n");
    check_contains(WEFT(0, "sample", "a.ply", "-k", "2", "--json").out, "\"indices\": [0, 2]");
    const char *found =
        WEFT(0, "neighbors", "a.ply", "--radius", ".0015", "--no-self", "--json").out;
    cr_assert_eq(json_number(found, "pairs"), 2);
    cr_assert_float_eq(json_number(found, "mean_distance"), 0.001, 1e-9);
}

/* No two of these points are one float, but floats would put the third farther than the second. */
Test(point_commands, sample_map_coordinates_exactly)
{
    put_text("a.xyz", "5000000.2 0 0\n4999990.0 0 0\n5000010.3 0 0\n");
    check_contains(WEFT(0, "sample", "a.xyz", "-k", "2", "--json").out, "\"indices\": [0, 1]");
    check_contains(WEFT(0, "sample", "a.xyz", "-k", "2", "--type", "fp32", "--json").out,
                   "\"indices\": [0, 2]");
}

Test(point_commands, neighbors)
{
    put_cloud();
    WEFT(0, "neighbors", "a.csv", "-k", "2", "--no-self", "-o", "b.npy");
    check_table_reads("b.npy", NULL, "=-1,2,1,2,5,4 =-1,3,3,1,3,3");
    WEFT(0, "neighbors", "a.csv", "--radius", "2.5", "-o", "b.ply");
    check_table_reads("b.ply", NULL,
                      "x=nan,0,1,3,9,9 y=0,0,0,0,0,2 z=0,0,0,0,0,0 mass=1,2,3,4,5,6 "
                      "neighbors=0,2,3,2,2,2 mean_distance=nan,0.5,1,1,1,1");
    put_text("q.xyz", "2.5 0 0\n");
    WEFT(0, "neighbors", "a.csv", "--queries", "q.xyz", "--radius", "3", "-k", "2", "--keep",
         "first", "-o", "b.csv");
    check_table_reads("b.csv", NULL, "query=0,0 neighbor=1,2 distance=2.5,1.5");
    WEFT(0, "neighbors", "a.csv", "--queries", "q.xyz", "-k", "2", "-o", "b.mtx");
    check_reads("b.mtx", NULL, "1>3=2.25 1>4=0.25");
}

Test(point_commands, queries_are_matched_to_the_cloud_by_name)
{
    static const char *const files[] = {
        "east,north\n0.5,7\n", "north,east\n7,0.5\n", "depth,NORTH,East\n3,7,0.5\n", "0.5,7\n",
        ("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
         "end_header\n0.5 7\n")};
    put_text("a.csv", "east,north\n7,0.5\n0.5,9\n");
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        WEFT(0, "neighbors", "a.csv", "--queries", put_text("q", files[k]), "-k", "1", "-o",
             "b.csv");
        check_table_reads("b.csv", NULL, "query=0 neighbor=1 distance=2");
    }
    put_text("q", "7,0.5\n");
    check_contains(WEFT(0, "neighbors", "a.csv", "--queries", "q", "-k", "1", "--json").out,
                   "\"coordinates\": [\"east\", \"north\"], \"query_coordinates\": [\"0\", \"1\"]");
    check_contains(WEFT(0, "cluster", "a.csv", "--radius", "1").out, "the columns east, north\n");
    put_text("q", "east,up\n0.5,7\n");
    check_contains(WEFT(1, "neighbors", "a.csv", "--queries", "q", "-k", "1").error,
                   "q has no column \"north\", which a.csv has");
    WEFT(0, "neighbors", "a.csv", "--queries", "q", "-k", "1", "--use", "0-1", "-o", "b.csv");
    check_table_reads("b.csv", NULL, "query=0 neighbor=1 distance=2");
}

Test(point_commands, cluster)
{
    put_cloud();
    const char *found = WEFT(0, "cluster", "a.csv", "--radius", "2.5", "--json", "-o", "b.tsv").out;
    check_contains(found, "\"clusters\": 2, \"largest\": 3, \"unclustered\": 1, \"sizes\": [3, 2]");
    WEFT(0, "cluster", "b.tsv", "--radius", "2.5", "--min-size", "3", "-o", "b.csv");
    check_table_reads("b.csv", NULL,
                      "x=nan,0,1,3,9,9 y=0,0,0,0,0,2 z=0,0,0,0,0,0 name='lost','a','b','c','d','e' "
                      "mass=1,2,3,4,5,6 cluster=-1,0,0,0,-1,-1");
}

Test(point_commands, dbscan)
{
    put_cloud();
    check_contains(
        WEFT(0, "cluster", "a.csv", "--radius", "2", "--min-points", "3", "--json", "-o", "b.ply")
            .out,
        "\"unclustered\": 3, \"sizes\": [3], \"core_points\": 1");
    check_table_reads("b.ply", NULL,
                      "x=nan,0,1,3,9,9 y=0,0,0,0,0,2 z=0,0,0,0,0,0 mass=1,2,3,4,5,6 "
                      "cluster=-1,0,0,0,-1,-1 core=0,0,1,0,0,0");
}

Test(point_commands, normals)
{
    put_text("a.csv", "x,y,z,nz\n0,0,1,7\n1,0,1,7\n0,1,1,7\n9,9,9,7\n");
    check_contains(WEFT(0, "normals", "a.csv", "--radius", "2", "--viewpoint", "0,0,-3", "--json",
                        "-o", "b.ply")
                       .out,
                   "\"normals\": 3, \"without_normal\": 1, \"mean_curvature\": 0");
    check_table_reads("b.ply", NULL,
                      "x=0,1,0,9 y=0,0,1,9 z=1,1,1,9 nx=0,0,0,nan ny=0,0,0,nan nz=-1,-1,-1,nan "
                      "curvature=0,0,0,nan");
    check_contains(WEFT(2, "normals", "a.csv", "--viewpoint", "1,2").error, "--viewpoint has 2");
    check_contains(WEFT(2, "normals", "a.csv", "--viewpoint", "1,,2").error, "such as 0,0,1.5");
    check_contains(WEFT(1, "normals", "a.csv", "--use", "x").error, "needs 2 or 3");
}

Test(point_commands, pool)
{
    put_cloud();
    put_text("q.xyz", "0 0 0\n50 0 0\n9 1 0\n");
    WEFT(0, "pool", "a.csv", "--queries", "q.xyz", "--radius", "2", "--features", "mass,z", "-o",
         "b.csv");
    check_table_reads("b.csv", NULL,
                      "x=0,50,9 y=0,0,1 z=0,0,0 max_mass=3,nan,6 argmax_mass=2,-1,5 "
                      "max_z=0,nan,0 argmax_z=1,-1,4");
    check_contains(WEFT(2, "pool", "a.csv", "-k", "2").error, "needs --features");
    check_contains(WEFT(1, "pool", "a.csv", "-k", "2", "--features", "name").error, "text");
}

Test(point_commands, refuse_bad_usage_and_bad_input)
{
    put_cloud();
    check_contains(WEFT(2, "sample", "a.csv").error, "needs either -k");
    check_contains(WEFT(2, "neighbors", "a.csv", "--radius", "-1").error,
                   "--radius takes a number from 0");
    check_contains(WEFT(2, "cluster", "a.csv", "--radius", "1", "--plot", "a.jpg").error,
                   ".png or .svg");
    check_contains(WEFT(2, "sample", "a.csv", "-k", "1", "--view", "xx").error,
                   "two of x, y and z");
    check_contains(WEFT(1, "sample", "a.csv", "-k", "1", "--use", "x,w").error,
                   "a.csv: there is no column \"w\"");
    check_contains(WEFT(1, "sample", put_text("none.xyz", "nan 0 0\n"), "-k", "1").error,
                   "no finite points");
    check_contains(WEFT(1, "info", put_text("cut.ply", "ply\nformat ascii 1.0\n")).error,
                   "cut short");
    WEFT(1, "sample", "a.csv", "-k", "1", "--start", "6");
}

Test(point_commands, ask_which_columns_are_coordinates)
{
    static const char *const doubtful[] = {".5 1 2 9 0 0 0 0 1 7\n1.5 1 2 9 0 0 0 0 1 7\n",
                                           "a,b,c,d\n.5,1,2,.3\n1.5,1,2,.4\n"};
    for (size_t k = 0; k < COUNT_OF(doubtful); k++) {
        put_text("a.txt", doubtful[k]);
        check_contains(WEFT(1, "sample", "a.txt", "-k", "1").error, "--use 0-2");
        check_contains(WEFT(0, "info", "a.txt").out, "not clear which columns are coordinates");
        check_contains(WEFT(0, "info", "a.txt", "--use", "0-2", "--json").out, "\"dimension\": 3");
    }
    put_text("a.txt", ".5 1 2 .6 0 .8 255\n1.5 1 2 0 .8 .6 7\n");
    check_contains(WEFT(0, "info", "a.txt", "--json").out,
                   "\"coordinates\": [\"0\", \"1\", \"2\"]");
}
