/* Edge lists: layouts, ids, and what is refused rather than guessed. */
#include "io/files.h"

FILE_SUITE(edges);

#define TWO_EDGES "5>7=1 7>30=1"
#define WEIGHTED "5>7=0.5 7>30=-2"

Test(edges, finds_the_layout)
{
    static const char *const cases[][2] = {
        {"5 7\n7 30\n", TWO_EDGES},
        {"# note\n% note\n// note\n\n  7\t 30 \n5   7\n#1 2\n5 7", TWO_EDGES},
        {"5\t7\n7\t30\n", TWO_EDGES},
        {"5|7\n7|30\n", TWO_EDGES},
        {"\"5\", \"7\",\n,,\n7, 30,\n", TWO_EDGES},
        {"sep=:\n5:7\n7:30\n", TWO_EDGES},
        {"left,right\n5,7\n7,30\n", TWO_EDGES},
        {"My graph\n\nleft;right\n5;7\n7;30\n", TWO_EDGES},
        {",a,b\n0,5,7\n1,7,30\n", TWO_EDGES},
        {"Label,Target,Source\nx,7,5\ny,30,7\n", TWO_EDGES},
        {"5.0 7.0\n7.000000e+00 3.000000e+01\n", TWO_EDGES},
        {"5 7 {}\n7 30 {'colour': 'red', 'size': 2}\n", TWO_EDGES},
        {"\"5\",\"7\",4\n\"7\",\"30\",2\n", "5>7=4 7>30=2"},
        {"5 7 # near\n7 30\n", TWO_EDGES},
        {"5,7,friend\n7,30,foe\n", TWO_EDGES},
        {"5 7 .5\n7 30 -2\n", WEIGHTED},
        {"5,7,0.25,1999\n7,30,-2,2001\n5,7,0.25,2003\n", WEIGHTED},
        {"5;7;0,5\n7;30;-2\n", WEIGHTED},
        {"5 7 0,5\n7 30 -2\n", WEIGHTED},
        {"from,to,year,weight\n5,7,1999,0.5\n7,30,2001,-2\n", WEIGHTED},
        {"from,to,corr,p_value\n5,7,0.5,1e-9\n7,30,-2,0.04\n", WEIGHTED},
        {"from,to,p\n5,7,0.5\n7,30,-2\n", WEIGHTED},
        {"from,to,FDR\n5,7,1e-9\n7,30,0.04\n", TWO_EDGES},
        {"0 0\n", "0>0=1"},
        {"18446744073709551615 1\n1 5000000000\n", "1>5000000000=1 18446744073709551615>1=1"},
        {"bob al\ncy dee\n", "bob>al=1 cy>dee=1"},
        {"source,target\nNew York,\"Washington, \"\"DC\"\"\"\n", "New York>Washington, \"DC\"=1"},
        {"bob,al\nal,cy\n", "al>cy=1 bob>al=1"},
        {"who,whom,times\nbob,al,3\ncy,al,4\n", "bob>al=3 cy>al=4"},
        {"source target\nsource a\na target\n", "a>target=1 source>a=1 source>target=1"},
        {"10.0.0.1\t10.0.0.2\n", "10.0.0.1>10.0.0.2=1"},
        {"0,1,2\nal,bob,3\n", "al>bob=3"},
        {"0 1\n1 2\n2 3\n3 0\n", "0>1=1 1>2=1 2>3=1 3>0=1"},
        {"0 1 2\n1 2 0.5\n2 3 1.5\n3 0 2.5\n", "0>1=2 1>2=0.5 2>3=1.5 3>0=2.5"},
        {"Roads, by kind\n\nleft,right\n5,7\n7,30\n", TWO_EDGES},
        {"5,7,\"{'weight': 0.5, 'k': 1}\"\n7,30,{'weight': -2},\n", WEIGHTED},
        {"5 7 0 {'weight': 0.5}\n7 30 0 {'weight': -2}\n", WEIGHTED},
        {"0,1\n1,2\n2,3\n", "0>1=1 1>2=1 2>3=1"},
        {"0,1\n0,2\n2,1\n", "0>1=1 0>2=1 2>1=1"},
        {"0,1\n0,1\n7,5\n", "0>1=1 7>5=1"},
        {"0,1\n0,7\n1,0\n7,0\n", "0>1=1 0>7=1 1>0=1 7>0=1"},
        {"0,1\n0,5\n1,2\n2,3\n3,4\n4,5\n", "0>1=1 0>5=1 1>2=1 2>3=1 3>4=1 4>5=1"},
        {"# by hand\n0,1\n1,5\n", "0>1=1 1>5=1"},
        {"0 1 {'weight': 0.5}\n0 2 {'weight': 0.5}\n1 2 {'weight': 0.5}\n2 0 {'weight': 0.5}\n2 1 "
         "{}\n",
         "0>1=0.5 0>2=0.5 1>2=0.5 2>0=0.5 2>1=1"},
        {"V1 V2\n1 5 7\n2 7 9\n3 9 5\n4 5 9\n", "5>7=1 5>9=1 7>9=1 9>5=1"},
        {"My network\n\nal bob 3\nbob cy 4\n", "al>bob=3 bob>cy=4"},
        {"user,item\nal,7\nbob,7\n", "al>7=1 bob>7=1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("a", cases[k][0]), NULL, cases[k][1]);
}

Test(edges, refuses_what_is_malformed_or_doubtful)
{
    static const char *const cases[][2] = {
        {"# nothing\n", "a: the file holds no edges"},
        {"source,target\n", "a: the file holds a header but no edges"},
        {"1 2\n3\n4 5\n", "a:2: \"3\" has too few fields"},
        {"1 2\n2 3 4 5\n", "a:2: \"2 3 4 5\" has 4 fields"},
        {"1 2\n2 x\n3 4\n", "a:2: the id \"x\" is not a whole number"},
        {"1 x\n2 3\n3 4\n", "a:1: the id \"x\""},
        {"1 2\n-1 3\n", "a:2: the id \"-1\""},
        {"0.5 1.5\n", "a:1: the id \"0.5\""},
        {"1.000;2\n", "a:1: the id \"1.000\""},
        {"18446744073709551616 1\n", "a:1: the id \"18446744073709551616\""},
        {"1,2\n,3\n3,4\n", "a:2: an id is empty"},
        {"1,2\n#N/A,3\n3,4\n", "a:2: the id \"#N/A\" is a spreadsheet's error"},
        {"1 2 1\n2 3 nan\n", "a:2: the weight \"nan\" is not a number"},
        {"1 2 1.5\n2 3 1,5\n", "a:2: the weight \"1,5\""},
        {"1;2;1.234\n", "a:1: the mark in the weight"},
        {"\"1,2\n3,4\n5,6\n", "a:1: the quote that opens"},
        {"1,2\n\"3,4\n5,6\n", "a:2: the quote that opens"},
        {"# who\nal,bob\ncy,dee\n", "a:2: \"al,bob\" may be a header or an edge"},
        {"a b\n#tag a\n", "a:2: \"#tag a\" may be a comment or an edge"},
        {"from,to\n#tag,a\na,b\n", "a:2: \"#tag,a\" may be a comment or an edge"},
        {"from,to\nal,bob\nfrom,to\n", "a:3: the header comes again"},
        {"5 8\n1 2\n1 3\n1 4\n1 5\n2 3\n2 4\n2 5\n3 4\n", "a:1: this looks like the numbers of"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_refused(put_text("a", cases[k][0]), NULL, cases[k][1]);
}

Test(edges, options_settle_doubts)
{
    const struct {
        weft_read_options options;
        const char *text;
        const char *entries;
    } cases[] = {
        {{.header = WEFT_HEADER_PRESENT}, "al,bob\ncy,dee\n", "cy>dee=1"},
        {{.header = WEFT_HEADER_ABSENT}, "al,bob\ncy,dee\n", "al>bob=1 cy>dee=1"},
        {{.header = WEFT_HEADER_PRESENT}, "0,1\n5,7\n7,30\n", TWO_EDGES},
        {{.header = WEFT_HEADER_PRESENT}, "Export,\nwho,whom\nal,bob\n", "al>bob=1"},
        {{.header = WEFT_HEADER_PRESENT}, "My graph\n5,7\n7,30\n", TWO_EDGES},
        {{.names = true}, "007 7\n7 -1\n", "007>7=1 7>-1=1"},
        {{.ignore_weights = true}, "5 7 x\n7 30 2\n", TWO_EDGES},
        {{.columns = "2,1"}, "7 5 1 1\n30 7\n", TWO_EDGES},
        {{.columns = "a,b,km"}, "km,b,a\n0.5,7,5\n-2,30,7\n", WEIGHTED},
        {{.separator = '/'}, "5/7\n7/30\n", TWO_EDGES},
        {{.decimal_mark = ','}, "1;2;1,234\n", "1>2=1.234"},
        {{.repeats = GrB_MIN_FP64}, "1 2 5\n1 2 3\n1 2 4\n", "1>2=3"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("a", cases[k].text), &cases[k].options, cases[k].entries);
    check_refused("a", &(weft_read_options){.columns = "1,km"}, "there is no column \"km\"");
    check_refused("a", &(weft_read_options){.columns = "1"}, "FROM,TO");
}

Test(edges, finds_the_ids_and_the_weight_by_their_names)
{
    static const char *const cases[][2] = {
        {"\"a\" \"b\"\n\"1\" 5 7\n\"2\" 7 30\n", TWO_EDGES},
        {"\"from\" \"to\"\n\"6\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", "a>b=1 b>c=1"},
        {"Unnamed: 0,left,right\n0,5,7\n1,7,30\n", TWO_EDGES},
        {"topic,subject,Sender,Recipient\nx,y,5,7\nx,z,7,30\n", TWO_EDGES},
        {"edge,toNodeId,FromNodeId\n1,7,5\n2,30,7\n", TWO_EDGES},
        {"start_time,end_time,start_id,end_id\n1,2,5,7\n3,4,7,30\n", TWO_EDGES},
        {"n,child,parent\n9,7,5\n4,30,7\n", TWO_EDGES},
        {"from,to,rank\n5,7,1\n7,30,2\n", TWO_EDGES},
        {"gene1,kind1,gene2\n5,1,7\n7,2,30\n", TWO_EDGES},
        {"# Fields: n to from\n1 7 5\n2 30 7\n", TWO_EDGES},
        {"# made last year\n5 7 0.5\n7 30 -2\n", WEIGHTED},
        {"# made last year\n5\t7\t0.5\n7\t30\t-2\n", WEIGHTED},
        {"u,v,created_at,edge_id\n5,7,9,1\n7,30,8,2\n", TWO_EDGES},
        {"u,v,time\n5,7,1700000000\n7,30,1700000009\n", TWO_EDGES},
        {"u,v,year,travel_time\n5,7,1999,0.5\n7,30,2001,-2\n", WEIGHTED},
        {"src,dst,ts,idx\n5,7,0.5,1\n7,30,36,2\n", TWO_EDGES},
        {"from,to,is_fraud\n5,7,0\n7,30,1\n", TWO_EDGES},
        {"from,to,cost_per_day\n5,7,0.5\n7,30,-2\n", WEIGHTED},
        {"31\n2\n5 7 0.5\n7 30 -2\n", WEIGHTED},
        {"km,to,from\n0.5,7,5\n-2,30,7\n", WEIGHTED},
        {"value,from,to\nlow,5,7\nhigh,7,30\n", TWO_EDGES},
        {"item,label,score\n5,7,0.5\n7,30,-2\n", WEIGHTED},
        {"#p1\tp2\tp1_id\tmean\tscore\na\tb\t11\t4\t0.5\n", "a>b=0.5"},
        {"5 7 {'size': 9, 'weight': np.float64(0.5)}\r\n7 30 {'weight': -2}\r\n", WEIGHTED},
        {"a,b,{}\nb,c,{'colour': 'red', 'weight': 3}\n", "a>b=1 b>c=3"},
        {"from,to,cost\na,b,\"1,250.5\"\n", "a>b=1250.5"},
        {"5\t7\n7 30\n5\t7\n5\t7\n5\t7\n", TWO_EDGES},
        {"1 2 5\n2 3 1\n3 4 2\n4 1 3\n", "1>2=5 2>3=1 3>4=2 4>1=3"},
        {"a b likes\nb c knows\n", "a>b=1 b>c=1"},
        {"node1 node2\nnode3 node4\n", "node1>node2=1 node3>node4=1"},
        {"007 7\n7 08\n", "007>7=1 7>08=1"},
        {"from,to\n\"a\nb\",\"'=c\"\n", "a\nb>=c=1"},
        {"from\tto\n\"Al\" Bo\t5\" nail\n", "\"Al\" Bo>5\" nail=1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("a", cases[k][0]), NULL, cases[k][1]);
    check_reads(put_text("a", "5 7 {'km': 0.5}\n7 30 {'km': -2}\n"),
                &(weft_read_options){.columns = "1,2,km"}, WEIGHTED);
    check_reads(put_text("a", "#b\ta\tkm\n7\t5\t0.5\n30\t7\t-2\n"),
                &(weft_read_options){.columns = "a,b,km"}, WEIGHTED);
}

Test(edges, tells_the_separator_from_marks_inside_ids)
{
    static const char *const cases[][2] = {
        {"gi|1 gi|2\ngi|2 gi|3\n", "gi|1>gi|2=1 gi|2>gi|3=1"},
        {"Al Ng|Bo Li\nBo Li|Cy Wu\n", "Al Ng>Bo Li=1 Bo Li>Cy Wu=1"},
        {"a;1 b;2\nb;2 a;1\n", "a;1>b;2=1 b;2>a;1=1"},
        {"gi|1\t5\ngi|2\t6\n", "gi|1>5=1 gi|2>6=1"},
        {"road,town\nRoute 66,5\nRoute 67,6\n", "Route 66>5=1 Route 67>6=1"},
        {"Al Ng,3\nBo Li,4\n", "Al Ng>3=1 Bo Li>4=1"},
        {"Ng, A;3\nLi, B;4\n", "Li, B>4=1 Ng, A>3=1"},
        {"3 \"Ng, A\"\n4 \"Li, B\"\n", "3>Ng, A=1 4>Li, B=1"},
        {"a b 0,5\nb c 1,5\n", "a>b=0.5 b>c=1.5"},
        {"a | b\nb | c\n", "a>b=1 b>c=1"},
        {"a,\tb\nb,\tc\n", "a>b=1 b>c=1"},
        {"a, b, likes, red\nb, c, knows, red\n", "a>b=1 b>c=1"},
        {"From; To; Cost; \nA; C; 1; \nC; B; 20; \n", "A>C=1 C>B=20"},
        {"a b # x, y\nc d # x, z\n", "a>b=1 c>d=1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("a", cases[k][0]), NULL, cases[k][1]);
    static const char *const doubtful[] = {"Route 66,5\nRoute 67,6\n", "a|x b|y\nc|z d|w\n",
                                           "gi|1 5\ngi|2 6\n", "gi|1,5\ngi|2,6\n"};
    for (size_t k = 0; k < COUNT_OF(doubtful); k++)
        check_refused(put_text("a", doubtful[k]), NULL, "say which with --separator");
    check_reads(put_text("a.csv", doubtful[0]), NULL, "Route 66>5=1 Route 67>6=1");
    check_reads(put_text("a", doubtful[2]), &(weft_read_options){.separator = ' '},
                "gi|1>5=1 gi|2>6=1");
}

Test(edges, obeys_what_a_file_says_of_itself)
{
    static const char *const cases[][2] = {
        {"% sym posweighted\n% 2 3 3\n1 2 5\n2 1 4\n3 3 2\n", "1>2=5 2>1=5 3>3=2"},
        {"% asym unweighted\n1 2 7 1700000000\n", "1>2=1"},
        {"% asym posweighted\n1 20 21\n2 21 22\n3 22 20\n", "1>20=21 2>21=22 3>22=20"},
        {"% bip unweighted\n1 1\n", "left:1>right:1=1 right:1>left:1=1"},
        {"# Undirected graph: a.txt\n# FromNodeId\tToNodeId\n1\t2\n", "1>2=1 2>1=1"},
        {"# Directed graph, not undirected\n1 2\n", "1>2=1"},
        {"# undirected: false\n1 2\n", "1>2=1"},
        {"Source,Target,Type,Weight\na,b,Undirected,2\nb,a,Undirected,2\nc,c,Undirected,3\n",
         "a>b=2 b>a=2 c>c=3"},
        {"Source,Target,Type,Weight\n1,2,undirected,2\n2,3,Directed,4\n3,3,Undirected,3\n",
         "1>2=2 2>1=2 2>3=4 3>3=3"},
        {"Source, Target, Type, Weight\nA, B, Undirected, 1\nB, C, Undirected, 2\n",
         "A>B=1 B>A=1 B>C=2 C>B=2"},
        {"source,target,directed\n1,2,False\n2,3,True\n", "1>2=1 2>1=1 2>3=1"},
        {"from,to,Edge Type\n1,2,Undirected\n2,3,Directed\n", "1>2=1 2>1=1 2>3=1"},
        {":START_ID(User),:END_ID(Film)\n1,1\n", "User:1>Film:1=1"},
        {":END_ID(User),:START_ID(User)\n1,2\n", "2>1=1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("a", cases[k][0]), NULL, cases[k][1]);
    check_reads(put_text("a", "1 1\n"), &(weft_read_options){.bipartite = true},
                "left:1>right:1=1");
}

Test(edges, asks_where_two_readings_are_plausible)
{
    static const char *const cases[][2] = {
        {"1 20 21\n2 21 22\n3 22 20\n", "which columns of \"1 20 21\" hold the ids"},
        {"0 0 1 .5\n1 0 2 .5\n2 1 2 .5\n3 2 3 .5\n", "hold the ids"},
        {"140 11 12\n160 12 13\n160 13 11\n", "hold the ids"},
        {"from to\n1 5 7\n2 7 30\n", "hold the ids"},
        {",x,y,z\na,0,2,1\nb,3,0,0\n", "hold the ids"},
        {"1 2 1999\n2 3 2004\n", "weights or times"},
        {"My data, as of 2024\n\n a b c\n0 5 al 0.5\n1 7 bob -2\n", "hold the ids"},
        {"e1 a b\ne2 b c\n", "hold the ids"},
        {"cat\tis\tpet\ndog\tis\tpet\n", "hold the ids"},
        {"date,who,whom\n20200101,5,7\n20200102,8,9\n", "hold the ids"},
        {"label,who,whom\nlikes,4,1\nknows,1,0\n", "hold the ids"},
        {"1 -- 2\n3 -- 4\n", "hold the ids"},
        {"a 1 2 5\na 2 3 6\n", "hold the ids"},
        {"from,to,week\n1,2,1\n2,3,5\n", "weights or times"},
        {"from,to,when\n1,2,1700000000000000000\n", "weights or times"},
        {"1 2 {'length': 3}\n", "give --columns 1,2,KEY"},
        {"from to w\n2 5 7 .5\n5 7 9 .5\n9 9 5 .5\n", "hold the ids"},
        {"3 3 3\n70 80 .5\n80 90 .5\n90 70 .5\n", "a:1: this looks like the numbers of"},
        {"4\n3\n0 1\n1 2\n", "promises 3 rows but the file holds 2"},
        {"score,who,whom\n27,66,94\n9,22,44\n", "hold the ids"},
        {",n,who,whom\n0,0,9,25\n1,1,25,11\n2,2,11,9\n", "hold the ids"},
        {"id,who,whom\n0,9,25\n1,19,11\n2,0,10\n", "hold the ids"},
        {"My graph\n1 2 5\n2 3 7\n3 1 2\n", "hold the ids"},
        {"(1, 2) (1, 3)\n(1, 3) (2, 3)\n", "hold the separator"},
        {"1 2 1700000000\n2 3 1700000005\n", "column 3 may hold weights or times"},
        {"from,to,cost,length\n1,2,3,4\n", "column 3 or 4 may hold the weights"},
        {"% sym dynamic\n1 2 +1 5\n1 2 -1 9\n", "add and remove edges"},
        {"3 4 2\n1 4 .5\n3 1 2\n", "a:1: this looks like the numbers of vertices and edges of M"},
        {"4 3\n1 2\n2 3\n3 4\n", "a:1: this looks like the numbers of"},
        {"9 2\n1 2 5\n2 3 5\n", "a:1: \"9 2\" is unlike the lines below it"},
        {"9\n1 2\n2 3\n", "promises 9 rows but the file holds 2"},
        {"Gene Partner\ntp53 mdm2\nmdm2 akt1\n",
         "a:1: \"Gene Partner\" may be a header or an edge"},
        {"0 1\n40 50\n50 60\n60 40\n", "a:1: \"0 1\" may be a header or an edge"},
        {"0,1,2\n0,1,.5\n1,2,.5\n2,0,.5\n1,0,.5\n", "may be a header or an edge"},
        {"0,1,2,3\n1,2,5,9\n1,3,6,8\n3,2,7,9\n", "may be a header or an edge"},
        {"0,1,2\n0,3,7.33\n1,3,3.85\n3,0,8.17\n", "may be a header or an edge"},
        {"0,1\n1418,8895\n5978,8895\n", "may be a header or an edge"},
        {"0,1\n4,7\n6,0\n1,0\n5,9\n5,2\n3,0\n2,3\n8,1\n9,2\n1,7\n", "may be a header or an edge"},
        {"0,1,2\n0,1,9\n0,3,4\n1,2,7\n1,6,3\n2,0,6\n2,5,4\n3,1,1\n3,4,8\n4,6,2\n5,1,3\n",
         "may be a header or an edge"},
        {"0,1\n1,5\n1,7\n2,3\n", "may be a header or an edge"},
        {"0,1\n1,2\n2,3\n3,1\n", "may be a header or an edge"},
        {"0\t1\n0\t3\n1\t2\n3\t2\n", "may be a header or an edge"},
        {"0,1,2\n1,2,5\n2,3,4\n", "may be a header or an edge"},
        {"0,1,2\n0,1,5\n1,2,4\n", "may be a header or an edge"},
        {"3 3\n70 80\n80 90\n90 70\n", "a:1: this looks like the numbers of"},
        {"0,70,80\n1,70,90\n2,80,90\n", "hold the ids"},
        {"1 1 2 3 4\n2 3 4 5 5\n.5 .5 .5 1 1\n", "hold the ids"},
        {"a 2\nb {}\nc {}\nb 0\n", "a:2: \"b {}\" has one id before its attributes"},
        {"1 3:0.5 7:1\n-1 2:4\n", "the file is LIBSVM's"},
        {"Table 2: results, 2024\n\nwho,whom\nal,bob\n",
         "a:1: \"Table 2: results, 2024\" may be a header"},
        {"31220 58 63\n31220 59 64\n31260 63 66\n", "hold the ids"},
        {"(0, 1)\t1.5\n(1, 2)\t2.5\n", "hold the ids"},
        {"V1\tV2\nP02\tP00\nP02\tP03\n", "may be a header or an edge"},
        {"3 2\na b\nb c\n", "a:1: \"3 2\" may be a header or an edge"},
        {"Export,\n,\nwho,whom\nal,bob\nbob,cy\n", "a:3: \"who,whom\" may be a header"},
        {"\"1\" 1 2\n\"2\" 2 3\n", "hold the ids"},
        {"0 1 2 3 4\n1 2 3 4 0\n", "hold the ids"},
        {"[0, 1]\n[1, 2]\n", "in brackets"},
        {"1: 2\n2: 3\n", "--separator :"},
        {"1,2,$5\n2,3,$4\n", "the weight \"$5\""},
        {"1.23457E+11,5\n", "a spreadsheet has rounded"},
        {"0,1,2\n0,5,0\n5,0,2\n0,2,0\n", "adjacency matrix"},
        {"#tag a\na b\n", "a:1: \"tag a\" may be a comment or an edge"},
        {"a b 1\n% b 2\n", "a:2: \"% b 2\" may be a comment or an edge"},
        {",p,q\np,0,2\nq,3,0\n", "adjacency matrix"},
        {"0 2 0\n2 0 5\n0 5 0\n", "adjacency matrix"},
        {"a,b,c,d\n0,1,1,0\n1,0,0,1\n1,1,0,0\n", "adjacency matrix"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_refused(put_text("a", cases[k][0]), NULL, cases[k][1]);
}

Test(edges, says_when_the_first_edge_is_like_a_header)
{
    static const char *const texts[] = {"0,2\n1,2\n", "0,1\n1,2\n"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        weft_input input;
        OK(weft_read(&input, put_text("a", texts[k]), NULL));
        cr_assert_eq(input.may_have_header, k == 1);
        weft_input_free(&input);
    }
}

Test(edges, refuses_a_late_line_that_the_first_ones_gave_no_sign_of)
{
    static const char *const cases[][3] = {
        {"1 2\n", "1 02\n", "a:301: the id \"02\""},
        {"1;2;3\n", "1;2;1,234\n", "a:301: the mark in the weight"},
        {"1 2 {}\n", "1 2 {'weight': 3}\n", "a:301: this edge has a weight"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        FILE *file = fopen("a", "w");
        for (int line = 0; line <= 300; line++)
            fputs(cases[k][line == 300], file);
        fclose(file);
        check_refused("a", NULL, cases[k][2]);
    }
}

enum id_style { DENSE_IDS, WIDE_IDS, NAMED_IDS, ID_STYLES };

static const char *id_text(char *text, enum id_style style, uint64_t vertex, uint64_t count)
{
    /* The wide ones come late, after the list has begun with 32 bits. */
    bool wide = style == WIDE_IDS && vertex > count / 2;
    sprintf(text, "%s%" PRIu64, style == NAMED_IDS ? "v" : "", wide ? vertex << 40 : 3 * vertex);
    return text;
}

/* A path, whose edge from vertex k weighs k. */
static void check_long_path(enum id_style style, GrB_Index edges)
{
    char texts[2][32];
    FILE *file = fopen("a", "w");
    for (uint64_t k = 0; k < edges; k++)
        fprintf(file, "%s %s %" PRIu64 "\n", id_text(texts[0], style, k, edges),
                id_text(texts[1], style, k + 1, edges), k);
    fclose(file);
    weft_input input;
    GrB_Index count;
    OK(weft_read(&input, "a", NULL));
    OK(GrB_Matrix_nrows(&count, input.matrix));
    cr_assert_eq(count, edges + 1);
    OK(GrB_Matrix_nvals(&count, input.matrix));
    cr_assert(count == edges && input.data_lines == edges);
    for (uint64_t k = 0; k < edges; k += edges / 50) {
        GrB_Index ends[2];
        double weight;
        for (uint64_t end = 0; end < 2; end++)
            OK(weft_vertex_of_id(&ends[end], input.ids, id_text(texts[0], style, k + end, edges)));
        OK(GrB_Matrix_extractElement(&weight, input.matrix, ends[0], ends[1]));
        cr_assert_eq(weight, (double)k);
    }
    FAILS(GrB_NO_VALUE, weft_vertex_of_id(&count, input.ids, "1"));
    FAILS(GrB_INVALID_INDEX, weft_id_of_vertex(&(const char *){NULL}, input.ids, edges + 1));
    weft_input_free(&input);
}

Test(edges, keeps_ids_across_blocks)
{
    for (enum id_style style = DENSE_IDS; style < ID_STYLES; style++)
        check_long_path(style, test_path() != PATH_GENERIC ? 2000
                               : style == WIDE_IDS         ? 1100000
                                                           : 300000);
}

Test(edges, share_ids_and_write_them_back)
{
    weft_input inputs[3];
    OK(weft_read(&inputs[0], put_text("a", "from,to,w\n\"b,\"\"\",\"#d\",2\n"), NULL));
    OK(weft_read(&inputs[1], put_text("b", "from,to,w\na,c,3\nc,\"#d\",4\n"), NULL));
    OK(weft_read(&inputs[2], put_text("c", "1 2\n"), NULL));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "--names", weft_share_ids(inputs, 3));
    OK(weft_share_ids(inputs, 2));
    for (int k = 0; k < 2; k++) {
        const char *entries = k ? "a>c=3 c>#d=4" : "b,\">#d=2";
        GrB_Index vertex;
        OK(weft_vertex_of_id(&vertex, inputs[k].ids, "c"));
        cr_assert_eq(vertex, 3);
        cr_assert_str_eq(listing(&inputs[k]), entries);
        OK(weft_write_edge_list("out.csv", &inputs[k].matrix, 1, "weight", inputs[k].ids));
        check_reads("out.csv", NULL, entries);
    }
    const GrB_Matrix unlike[] = {inputs[0].matrix, inputs[1].matrix};
    FAILS_SAYING(GrB_INVALID_VALUE, "another pattern",
                 weft_write_edge_list("out.csv", unlike, 2, "x,y", NULL));
    check_reads("out.csv", NULL, "a>c=3 c>#d=4");
    for (int k = 0; k < 3; k++)
        weft_input_free(&inputs[k]);
}
