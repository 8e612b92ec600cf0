/* What all readers and writers share: encodings, gzip, limits, and files that appear whole. */
#include "io/files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

FILE_SUITE(text);

enum { BLOCK_BYTES = 4 << 20 };

static char *repeated(const char *piece, size_t times, const char *ending)
{
    char *text = malloc(times * strlen(piece) + strlen(ending) + 1);
    char *end = text;
    for (size_t k = 0; k < times; k++)
        end = stpcpy(end, piece);
    stpcpy(end, ending);
    return text;
}

Test(text, takes_marks_line_ends_and_utf16)
{
    static const char little[] = "\xff\xfe\xe9\0 \0\x3d\xd8\0\xde\r\0\n\0";
    static const char big[] = "\xfe\xff\0\xe9\0 \xd8\x3d\xde\0";
    check_reads(put_bytes("a", little, sizeof little - 1), NULL, "é>😀=1");
    check_reads(put_bytes("a", big, sizeof big - 1), NULL, "é>😀=1");
    check_refused(put_bytes("a", big, sizeof big - 3), NULL, "a: the UTF-16 text is damaged");
    check_refused(put_bytes("a", little + 2, 4), NULL, "a:1: there is a NUL byte");
    check_reads(put_text("a", "\357\273\2771 2\r\n2 3\r3 4\n4 5\r"), NULL,
                "1>2=1 2>3=1 3>4=1 4>5=1");
    check_refused(put_text("a", "1 2\r\n2 3\r\r\n3 \033x\n"), NULL, "a:4: the id \"?x\"");
    check_refused(put_text("a", "PK\3\4"), NULL, "a: the file is a zip archive");
}

Test(text, counts_lines_across_blocks_on_any_thread_count)
{
    /* The first block ends between a carriage return and its line feed. */
    char *text = repeated("1 2\r\n", BLOCK_BYTES / 5 + 1000, "1 x\r\n1 y\r\n");
    cr_assert_eq(text[BLOCK_BYTES], '\n');
    for (int threads = 1; threads <= 3; threads++) {
        OK(weft_set_threads(threads));
        check_refused(put_text("a", text), NULL, "a:839861: the id \"x\"");
    }
    free(text);
    text = repeated("1", BLOCK_BYTES + 1, " 2\n");
    check_refused(put_text("a", text), NULL, "a:1: the line is longer than");
    free(text);
}

Test(text, checks_gzip)
{
    unsigned char bytes[256] = {0};
    FILE *file = fopen(put_gzip("a.gz", "1 2\n", 1), "rb");
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    check_reads(put_bytes("padded", bytes, sizeof bytes), NULL, "1>2=1");
    check_refused(put_bytes("short", bytes, count - 1), NULL, "short: the gzip data is cut short");

    file = fopen(put_gzip("b.gz", "2 3\n", 1), "ab");
    fwrite(bytes, 1, count, file);
    fclose(file);
    check_reads("b.gz", NULL, "1>2=1 2>3=1");
    bytes[count - 6] ^= 1;
    check_refused(put_bytes("bad", bytes, count), NULL, "bad: the gzip data is damaged");
}

Test(text, refuses_a_compression_bomb)
{
    char *blanks = repeated(" ", 1 << 20, "\n");
    check_refused(put_gzip("bomb.gz", blanks, 200), NULL, "compression bomb");
    /* It is found before any line is parsed. */
    *stpcpy(blanks, "1 2\n3") = '\n';
    check_refused(put_gzip("bomb.gz", blanks, 200), NULL, "compression bomb");
    free(blanks);
}

static void check_holds(const char *name, const char *expected)
{
    char *text = file_text(name);
    cr_assert_str_eq(text, expected);
    free(text);
}

Test(text, output_appears_only_when_published)
{
    weft_output *output;
    struct stat facts;
    cr_assert(chmod(put_text("file", "old"), 0640) == 0 && symlink("file", "link") == 0);
    for (int publish = 0; publish < 2; publish++) {
        OK(weft_output_open(&output, "link"));
        OK(weft_output_write(output, "new", 3));
        check_holds("file", "old");
        OK(weft_output_close(&output, publish));
        check_holds("file", publish ? "new" : "old");
        cr_assert_eq(files_in_scratch(), 2);
    }
    cr_assert(stat("file", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    FAILS_SAYING(GrB_INVALID_VALUE, "cannot write no/such: No such",
                 weft_output_open(&output, "no/such"));
}

Test(text, a_failed_write_leaves_the_old_file)
{
    GrB_Matrix A;
    struct rlimit limit;
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(weft_set_jit(WEFT_JIT_OFF));
    OK(weft_generate(&A, "lap3d:10", 0));
    put_text("a.mtx", "old");
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
    GrB_Info info = weft_write_matrix_market("a.mtx", A);
    setrlimit(RLIMIT_FSIZE, &limit);
    FAILS_SAYING(GrB_INVALID_VALUE, "File too large", info);
    check_holds("a.mtx", "old");
    cr_assert_eq(files_in_scratch(), 1);
    GrB_free(&A);
}
