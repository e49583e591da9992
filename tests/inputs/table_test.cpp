#include "moonsite/io/table.h"

#include "support/support.h"

namespace moonsite::testing {
namespace {

using Points = std::vector<std::array<double, 2>>;

Points points_in(std::string_view text) {
    const Scratch scratch;
    Points points;
    for (const TableRow& row : read_table_rows(scratch.write("t.csv", text), {"x_m", "y_m"}))
        points.push_back({row.number("x_m", -1e9, 1e9), row.number("y_m", -1e9, 1e9)});
    return points;
}

std::string refusal_of_table(std::string_view text) {
    return refusal([&] { points_in(text); });
}

}  // namespace

TEST_CASE("A table reads the same however it was saved") {
    const std::string text = GENERATE(
        "x_m,y_m\n1250,-1.5\n3,4\n", "x_m,y_m\r1250,-1.5\r3,4",
        "\xEF\xBB\xBFX (m);Y [metres];\r\n1250;-1,5;\r\n;;\r\n3;4;\r\n", "x_m\ty_m\n1,250\t-1.5\n3\t4\n",
        "x_m;y_m\n1.250;-1,5\n3;4\n", "x_m,y_m\n\"1,250.0\",−1.5\n3,4\n", "x_m|y_m\n1\u202f250|-1,5\n3|4\n",
        "# x_m y_m\n1.25e+03  -1.5\n  3 4\n", ",x_m,y_m\n0,1250,-1.5\n1,3,4\n",
        "Points, by x_m\nsep=,\n\nx_m,y_m\n1250,-1.5\n# a remark, with a comma\nx_m,y_m\n3,4\n",
        "x_m,note,y_m\n1250,by the 12\" rock,-1.5\n3,\"two\nlines, \"\"quoted\"\"\",4\n",
        "label,x_m,y_m\n# 1,1250,-1.5\nB,3,4\nTotal,1253,2.5\n");
    INFO(text);
    CHECK(points_in(text) == Points{{1250, -1.5}, {3, 4}});
}

TEST_CASE("A number that could be read two ways is refused by row and column") {
    CHECK(mentions(refusal_of_table("x_m\ty_m\n1\t2\n3\t1,250\n"),
                   "t.csv:3: y_m is '1,250', which could be 1250 or 1.25"));
    CHECK(mentions(refusal_of_table("x_m;y_m\n1.250;2\n"), "could be 1.25 or 1250"));
    CHECK(mentions(refusal_of_table("x_m,y_m\n\"1,250\",2\n"), "could be"));
    CHECK(mentions(refusal_of_table("x_m;y_m\n1.5;2,5\n1.250;2\n"), "t.csv:3"));
    CHECK(points_in("x_m,y_m\n1.250,2\n") == Points{{1.25, 2}});
    CHECK(points_in("x_m;y_m\n1,250;0,500\n") == Points{{1.25, 0.5}});
}

TEST_CASE("A damaged table is refused, and no row is lost") {
    CHECK(mentions(refusal_of_table("x_m,y_m,note\n1,2,\"big\n3,4,b\n5,6,12\" rock\n"),
                   "t.csv:2: a quote opens"));
    CHECK(mentions(refusal_of_table("x_m,y_m,note\n1,2,\"big"), "the file ends"));
    CHECK(mentions(refusal_of_table("x_m,y_m,note\n1,2,\"a\nb\"\n3,x\n"), "t.csv:4: y_m must be a number"));
    CHECK(mentions(refusal_of_table("label,x_m,y_m\n# B,1,2\n"), "comment or be a label"));
    CHECK(mentions(refusal_of_table("x_m y_m\n1 2\n3\n"), "1 cells under 2 columns"));
    CHECK(mentions(refusal_of_table("x_m,y_m\n1,2.5.1\n"), "must be a number"));
    CHECK(mentions(refusal_of_table("x_m,y_m\n1,+-2\n"), "must be a number"));
    CHECK(mentions(refusal_of_table("x_m,y_m,X_m\n1,2,3\n"), "two columns"));
    CHECK(mentions(refusal_of_table({"\xFF\xFEx\0_\0m\0", 8}), "UTF-16"));
    CHECK(mentions(refusal_of_table("1,2\n"), "no header"));
}

}  // namespace moonsite::testing
