#include <cmath>
#include <vector>

#include "files.hpp"
#include "rows.hpp"

namespace {

using Numbers = std::vector<double>;

Numbers rows_in(std::string_view text, std::size_t columns = 3) {
  return formats::read_rows(file_with("t.csv", text), columns);
}

void check_tables(const Numbers& clean, std::size_t columns,
                  std::initializer_list<std::string> texts) {
  const Warnings warnings;
  for (const std::string& text : texts) {
    INFO(text);
    Numbers found;
    CHECK_NOTHROW(found = rows_in(text, columns));
    CHECK(found == clean);
  }
  CHECK_EQ(warnings.text(), "");
}

void check_points(std::initializer_list<std::string> texts) {
  check_tables({1.5, 2, -3, 4, 5.25, 6}, 3, texts);
}

void check_refusals(std::size_t columns,
                    std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& refusal : cases) {
    INFO(refusal.first);
    check_refused([&] { return rows_in(refusal.first, columns); }, "t.csv:" + refusal.second);
  }
}

TEST_CASE("any separator, line end and encoding gives the same points") {
  check_points({"1.5 2 -3\n4 5.25 6", "1.5,2,-3,\r4,5.25,6,\r", " 1.5\t\t2\t-3 \n\n4, 5.25;6 # b\n",
                "\xEF\xBB\xBF\"1.5\",\"2\",\"-3\"\r\n4,5.25,6\r\n", "15D-1 +2. -.3e1\n4 5.25 6\n",
                in_utf16("x\ty\tz\r\n1.5\t2\t-3\r\n4\t5.25\t6\r\n"),
                in_utf16("1.5 2 -3\n4 5.25 6\n", true),
                "x;y;z;H\xF6he\n1.5;2;-3;\xE4\n4;5.25;6;\xFC\n"});
}

TEST_CASE("decimal commas are read where other marks part the cells") {
  check_points({"x;y;z\n1,5;2;-3\n4;5,25;6\n", "1,5;2;-3\n4;5,25;6\n", "1,5\t2\t-3\n4\t5,25\t6\n",
                "1,5 2 -3\n4 5,25 6\n", "\"1,5\",2,-3\n4,\"5,25\",6\n", "1,500;2;-3\n4;5,250;6\n",
                "Ort;x;y;z\nSt. Gallen, Ost;1,5;2;-3\nChur;4;5,25;6\n"});
  check_tables({1, 2, 3, 4, 5, 6}, 6, {"1,2,3;4,5,6", "1,2,3 4,5,6", "1, 2, 3, 4, 5, 6"});
}

TEST_CASE("titles, units and headers of any words are passed over") {
  const std::string rows = "1.5,2,-3\n4,5.25,6\n";
  for (const std::string above :
       {"a,b,c\n", "Probes\nx y z\n", "Survey 2024,,\n,,\nx,y,z\n", "Survey 2024\n",
        "sep=,\nx,y,z\n", "Exported,2024-05-01\nPoints,2\n\nX,Y,Z\n", "x,y,z\nm,m,m\n",
        "x,y,z\n[mm],[mm],[mm]\n", "Points as x y z\n", "Points as x y z\nx,y,z\n",
        "Z survey\na,b,c\n", "x,y,height\n", "X coordinate Y coordinate Z coordinate\n",
        "# z is up, x is east and y is north\n", "P.x [m], P.y [m], P.z [m]\n", "x\t\ty\t\tz\n",
        "#1.5,2,3\n", "Points:0,Points:1,Points:2\n"})
    check_points({above + rows});
}

TEST_CASE("columns go by their names") {
  const std::string rows = "1.5,-3,2\n4,6,5.25\n";
  for (const std::string header :
       {"x,z,y\n", "X, Z, Y\n", "x_mm,z_mm,y_mm\n", "# x z y\n", "# columns: x, z, y\n# in mm\n",
        "\"x (m)\",\"z (m)\",\"y (m)\"\n", "x (m) z (m) y (m)\n", "posX,posZ,posY\n", "x1,z1,y1\n",
        "Xpos,Zpos,Ypos\n", "Easting,Elevation,Northing\n", "\"x\n(m)\",z,y\n", "//X,Z,Y\n"})
    check_points({header + rows});
}

TEST_CASE("an index and other columns are passed over") {
  check_points({",x,y,z\n0,1.5,2,-3\n1,4,5.25,6\n", "\tx\ty\tz\n0\t1.5\t2\t-3\n1\t4\t5.25\t6\n",
                ",0,1,2\n0,1.5,2,-3\n1,4,5.25,6\n", ",x,y,z\n,1.5,2,-3\n,4,5.25,6\n",
                "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,-3\n\"2\",4,5.25,6\n",
                "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 -3\n\"2\" 4 5.25 6\n",
                "#,x,y,z\n1,1.5,2,-3\n2,4,5.25,6\n", "id x y z\nA 1.5 2 -3\nB 4 5.25 6\n",
                "index,x,y,z,intensity\n0,1.5,2,-3,9\n1,4,5.25,6,\n",
                "nx,ny,nz,x,y,z\n0,0,1,1.5,2,-3\n0,0,1,4,5.25,6\n",
                "x,note,y,z\n1.5,\"a, \"\"b\"\";\r\n #c\",2,-3\n4,5\" pipe,5.25,6\n"});
}

TEST_CASE("a ray's origin and direction go by their names") {
  const Numbers ray{1, 2, 3, 4, 5, 6};
  for (const std::string header :
       {"dx,dy,dz,ox,oy,oz", "dx,dy,dz,x,y,z", "dir_x,dir_y,dir_z,pos_x,pos_y,pos_z",
        "Direction X,Direction Y,Direction Z,Origin X,Origin Y,Origin Z", "u,v,w,x,y,z",
        "x,y,z,ox,oy,oz", "nx,ny,nz,px,py,pz", "dx_mm,dy_mm,dz_mm,x_mm,y_mm,z_mm"})
    check_tables(ray, 6, {header + "\n4,5,6,1,2,3\n"});
  for (const std::string header :
       {"x,y,z,x,y,z", "V1,V2,V3,V4,V5,V6", "o_0,o_1,o_2,dir_0,dir_1,dir_2", "x,y,z,l,m,n",
        "a,b,c,d,e,f", "x,y,z,a,b,c"})
    check_tables(ray, 6, {header + "\n1,2,3,4,5,6\n"});
}

TEST_CASE("numbers are read as doubles, and nan keeps its row") {
  CHECK(rows_in("500000 5400000.1 1e-60") == Numbers{500000, 5400000.1, 1e-60});
  const Numbers numbers = rows_in("NaN,NaN,NaN\n1,2,3\n");
  REQUIRE_EQ(numbers.size(), 6);
  CHECK(std::isnan(numbers[0]));
  check_tables({}, 3, {"", "x,y,z\n", "a b c\n", "# nothing\n"});
}

TEST_CASE("empty rows below the table are passed over, with a warning") {
  const Warnings warnings;
  CHECK(rows_in("x,y,z\n1,2,3\n,,\n,,\n") == Numbers{1, 2, 3});
  CHECK_EQ(warnings.text(),
           "bifold: warning: t.csv:3: the empty rows from here on get no answers\n");
}

TEST_CASE("no row is dropped") {
  check_refusals(3, {{"x,y,z\n1,1,1\n,,\n1,1,3\n", "3: the row is empty"},
                     {"x,y,z\n,,\n1,1,3\n", "2: the row is empty"},
                     {"\"\",\"\",\"\"\n1,1,3\n", "1: the row is empty"},
                     {"1\t1\t1\n\t\t\n1\t1\t3\n", "2: the row is empty"},
                     {",x,y,z\n0,,,\n1,1,1,3\n", "2: a cell is empty"},
                     {"NA,NA,NA\n1,1,2\n", "1: \"NA\" is not a number"},
                     {"None None None\n1 1 2\n", "1: \"None\" is not a number"},
                     {"k.A.;k.A.;k.A.\n1;1;2\n", "1: \"k.A.\" is not a number"},
                     {"x,y,z\nred,green,blue\n1,1,2\n", "2: \"red\" is not a number"},
                     {"x,y,z\n-,-,-\n1,1,2\n", "2: \"-\" is not a number"},
                     {"a,b,c\nabc,2,3\n1,1,2\n", "2: \"abc\" is not a number"},
                     {"1x 2x 3x\n", "1: \"1x\" is not a number"},
                     {"1 2 3\nx y z\n", "2: \"x\" is not a number"},
                     {"#N/A,2,3\n", "1: \"#N/A\" is not a number"},
                     {"1;2;3\n#WERT!;2;3\n", "2: \"#WERT!\" is not a number"},
                     {"1;2;3\n#NV;2;3\n", "2: \"#NV\" is not a number"},
                     {",0,1,2\n,4,5,6\n", "1: "},
                     {"hello\n", "1: expected rows of numbers"}});
}

TEST_CASE("a comment that may be a row is refused, and other comments are passed over") {
  const std::string cause = ": this may be a row or a comment";
  check_refusals(3, {{"name,x,y,z\nP1,1,2,3\n#2,4,5,6\nP3,7,8,9\n", "3" + cause},
                     {"name,x,y,z\n#1,1,2,3\nP2,4,5,6\n", "2" + cause},
                     {"# name,x,y,z\n#1,1,2,3\nP2,4,5,6\n", "2" + cause},
                     {"name,x,y,z\n#1,1,2,3\n", "2" + cause},
                     {"id x y z\nA 1 2 3\n#2 4 5 6\n", "3" + cause},
                     {"x;y;z\n1;2;3\n#I/T;#I/T;#I/T\n", "3" + cause},
                     {"x;y;z\n#Н/Д;#Н/Д;#Н/Д\n1;2;3\n", "2" + cause},
                     {"#I/T;#I/T;#I/T\n1;2;3\n", "1" + cause},
                     {"1; 2; 3\n#I/T; #I/T; #I/T\n", "2" + cause},
                     {"1\t2\t3\n#YOK\t2\t3\n", "2" + cause}});
  check_points({"1.5,2,-3\n#7,8,9\n# 7,8,9\n#7,8,9 outlier\n4,5.25,6\n",
                "x,y,z\n#7,8,9\n1.5,2,-3\n# next, last\n4,5.25,6\n",
                "1.5 2 -3\n#7 8 9\n# a, b, c\n#scan 3 done\n4 5.25 6\n",
                "# Scan 3, 12 May, 2024\n1.5,2,-3\n4,5.25,6\n",
                "name,x,y,z\n\"#1\",1.5,2,-3\n# a note\n\"#2\",4,5.25,6\n"});
}

TEST_CASE("a # within a cell of text starts no comment") {
  check_points({"name,x,y,z\ndoor #4,1.5,2,-3\nRoom 2 # 5,4,5.25,6 # a, b\n",
                "Point #;x;y;z\na #1 #2;1,5;2;-3\nb;4;5,25;6\n",
                "id, name, x, y, z\n1, #4, 1.5, 2, -3\n2, b, 4, 5.25, 6\n",
                "x,y,z # in m, not mm\n1.5,2,-3 #a,b\n4 5.25 6 #c,d\n"});
}

TEST_CASE("a row in brackets is neither units nor a header") {
  check_refusals(3,
                 {{"x,y,z\n(1.50),(2.00),(3.00)\n4,5,6\n", "2: \"(1.50)\" is not a number"},
                  {"(1.50),(2.00),(3.00)\n4,5,6\n", "1: \"(1.50)\" is not a number"},
                  {"$1,$2,$3\n4,5,6\n", "1: \"$1\" is not a number"},
                  {"x,y,z\n[1],[2],[3]\n4,5,6\n", "2: \"[1]\" is not a number"},
                  {"x,y,z\n(blank),(blank),(blank)\n4,5,6\n", "2: \"(blank)\" is not a number"}});
}

TEST_CASE("only the coordinates need units of length") {
  check_points({"time,x,y,z\ns,m,m,m\n0,1.5,2,-3\n1,4,5.25,6\n",
                "x;y;z;T\n[µm];[µm];[µm];°C\n1,5;2;-3;0\n4;5,25;6;0\n"});
  check_tables({1, 2, 3, 4, 5, 6}, 6,
               {"ox,oy,oz,dx,dy,dz\n[m],[m],[m],[-],[-],[-]\n1,2,3,4,5,6\n"});
}

TEST_CASE("a title may hold numbers, but a row above a header is no title") {
  for (const std::string title :
       {"Scan 3 of 12 on 5 May\n", "Scan 3 of 12, 5 May 2024\nBy me\n\n", "Origin,10,20,30\n"})
    check_points({title + "x,z,y\n1.5,-3,2\n4,6,5.25\n"});
  check_refusals(3, {{"A,1,2,3\nid,x,y,z\nB,4,5,6\n", "1: expected 3 cells"},
                     {"id,x,y,z\nA,1,2,3\nx,y,z\n4,5,6\n", "3: expected 4 cells"},
                     {"x,y,z\nNA,NA,NA\nx,y,z\n4,5,6\n", "2: \"NA\" is not a number"}});
}

TEST_CASE("a title does not cancel a header in a comment") {
  for (const std::string above : {"My probe points\n# z y x\n", "# z y x\nMy probe points\n"})
    check_points({above + "-3 2 1.5\n6 5.25 4\n"});
}

TEST_CASE("axes out of order are read by their names, or refused") {
  for (const std::string header :
       {"Northing,Easting,Height", "Northing,Easting,Elev", "Northing,Easting,Z", "N,E,H"})
    check_points({header + "\n2,1.5,-3\n5.25,4,6\n"});
  for (const std::string header : {"PosX,PosY,Height", "lon,lat,alt", "North wing probes"})
    check_points({header + "\n1.5,2,-3\n4,5.25,6\n"});
  const std::string cause = "1: the header does not tell the axes";
  for (const std::string header : {"PosY,PosX,Height", "YCoord,XCoord,Elevation", "z,lon,lat",
                                   "posy posx h", "z,a,b", "p_2,p_1,p_0", "# lat lon alt"})
    check_refusals(3, {{header + "\n1,2,3\n", cause}});
  for (const std::string header :
       {"dir_0,dir_1,dir_2,origin_0,origin_1,origin_2", "start_x,start_y,start_z,end_x,end_y,end_z",
        "start_0,start_1,start_2,end_0,end_1,end_2", "x1,y1,z1,x2,y2,z2", "# ax ay az bx by bz",
        "a,b,c,x,y,z"})
    check_refusals(6, {{header + "\n1,2,3,4,5,6\n", cause}});
}

TEST_CASE("0,1,2 above decimals may be pandas' header") {
  check_refusals(3, {{"0,1,2\n1.5,2.0,3.0\n", "1: this may be a row or pandas' header"},
                     {"0;1;2\r\n1;2;3\r\n1,5;2;3\r\n", "1: this may be a row"}});
  check_refusals(6, {{"0,1,2,3,4,5\n1.5,2,3,4,5,6\n", "1: this may be a row"}});
  check_tables({0, 1, 2, 3, 4, 5}, 3,
               {"0,1,2\n3,4,5\n", "x,y,z\n0,1,2\n3.0,4,5\n", "0 1 2\n3.0 4 5\n"});
}

TEST_CASE("between semicolons a point before three digits may mark thousands") {
  check_refusals(3, {{"x;y;z\n1;2;3\n1.250;-2.500;3\n", "3: each mark may be for thousands"}});
  check_tables({1.25, 0.5, 3}, 3, {"1.250;0.500;3", "1.250;.5;3", "1.250,0.500,3.000"});
}

TEST_CASE("what is ambiguous is refused, with its line and its cause") {
  check_refusals(3,
                 {{",x,y\n0,1,1\n", "1: the header does not tell the axes"},
                  {"x,y,height,nx,ny,nz\n1,2,3,0,0,1\n", "2: expected 3 cells, but found 6"},
                  {"id,x,y\n0,1,1\n", "1: the header does not tell the axes"},
                  {"y,x,height\n0,1,1\n", "1: the header does not tell the axes"},
                  {"0,1,2,3\n", "1: expected 3 cells, but found 4; name the columns"},
                  {"x1,y1,z1,x2,y2,z2\n1,2,3,4,5,6\n", "2: expected 3 cells, but found 6"},
                  {"id,x,y,z\n1,2,3\n", "2: expected 4 cells, but found 3"},
                  {"x,y,z\n1,5,2,3\n", "2: expected 3 cells, but found 4"},
                  {"x y z\n\n1 2\n", "3: expected 3 cells, but found 2"},
                  {"1,5\t2\n", "1: expected 3 cells, but found 2"},
                  {"1,,3\n", "1: a cell is empty"},
                  {"1\t2\t3\n1,250\t2\t3\n", "2: each mark may be for thousands"},
                  {"1,5;2;3\n1.250;2;3\n", "2: with \"1.250\" the numbers have commas and points"},
                  {"1.250,5;2;3\n", "1: with \"1.250,5\""},
                  {"\u22121,2,3\n", "1: \"???1\" is not a number; write its sign"},
                  {"0.1+100 0 0\n", "1: \"0.1+100\" is too large for a float"},
                  {in_utf16("1 2 3\n").substr(2), "1: this is not plain text"}});
  check_refusals(
      6, {{"1,5;2,5;3,5\n", "1: expected 6 cells, but found 3"},
          {"direction,,,origin,,\nx,y,z,x,y,z\n1,2,3,4,5,6\n", "2: the header does not tell"}});
}

}  // namespace
