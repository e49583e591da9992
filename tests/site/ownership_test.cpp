// The rule for outputs, in every command: nothing of the user's is lost or exposed.
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "moonsite/io/output_files.h"
#include "moonsite/io/output_folder.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

enum class OnEdit : std::uint8_t {
    stops,         ///< Before any work, naming the file.
    keeps_a_copy,  ///< And goes on.
};

/// A command that writes into the folder `out`. make-audit is slow, so audit_test.cpp has its share.
struct Writer {
    std::string command;
    OnEdit on_edit = OnEdit::stops;
    std::string setup = "true";  ///< Makes what the command reads.
};

std::vector<Writer> writers() {
    std::vector<Writer> all{
        {fmt::format(
             "gen-terrain {} --set 'props=[{{model: target}}]' --set features.craters=list.csv --out out",
             small_site_options),
         OnEdit::keeps_a_copy},
        {"make-assets --user-dir out", OnEdit::keeps_a_copy},
        {"stats-check out", OnEdit::stops, "cp output/site/* out"},
        {"render-view --size 16x9 --out out/a.png"},
        {"render-view --size 16x9 --view all --out out"},
        {"render-view --size 16x9 --poses poses.csv --out out"},
        {"render-view --size 16x9 --poses poses.csv --as-openspace --out out"},
        {"render-view --compare shots --out out", OnEdit::stops,
         "(test -d shots || (render-view --view all --size 160x90 --out shots && rm shots/contact_sheet.png "
         "&& "
         "for i in $(seq 19); do mv shots/$(printf T%02d $i).png shots/$(printf OpenSpace_%06d $((i - "
         "1))).png; done))"},
    };
    for (const char* rest :
         {"a.tif", "a.cog", "a.png", "a.raw", "a.npy", "a.csv --layer craters", "a.gpkg --layer craters",
          "a.diam --layer craters", "a.glb", "a.obj", "a.stl", "a.ply", " --format gazebo",
          " --format mujoco", " --shard 1/1", " --shard 1/1 --format cog"})
        all.push_back({std::string("export-terrain --window 0,0,4,4 --out out/") + rest});
    return all;
}

/// Changes the last byte, and leaves the size and the modification time as they were.
void edit_stealthily(const fs::path& file) {
    const auto time = fs::last_write_time(file);
    std::string text = read_text(file);
    text.back() = text.back() == ' ' ? '\n' : ' ';
    write_file(file, {bytes_of(text)});
    fs::last_write_time(file, time);
}

struct Identity {
    ino_t inode;
    mode_t mode;
    gid_t group;

    bool operator==(const Identity&) const = default;
};

Identity identity_of(const fs::path& path) {
    struct stat status{};
    REQUIRE(stat(path.c_str(), &status) == 0);
    return {status.st_ino, status.st_mode & ALLPERMS, status.st_gid};
}

/// One that this user may give to a file, and if possible not the user's own.
gid_t other_group() {
    std::array<gid_t, 64> groups{};
    const int count = getgroups(groups.size(), groups.data());
    return geteuid() == 0 ? 4242 : count > 0 ? groups.at(count - 1) : getegid();
}

/// The quickest kind to draw. With no grain, its views are also those of the self-test.
struct WithPlainSite : WithSite {
    WithPlainSite()
        : WithSite{
              .scratch = {},
              .generate = fmt::format("gen-terrain {} --set rocks.shape=angular --set relief.clods_per_m2=0 "
                                      "--set relief.grain_slope_deg=0 --set globe.mapped=false",
                                      small_site_options)} {}
};

bool holds(const std::map<std::string, std::string>& contents, const std::string& hash) {
    return std::ranges::any_of(contents, [&](const auto& entry) { return entry.second == hash; });
}

}  // namespace

TEST_CASE_METHOD(WithPlainSite,
                 "Every command and format spares a foreign file, an edited output and a private folder") {
    const Writer writer = GENERATE(from_range(writers()));
    CAPTURE(writer.command);
    const fs::path out = scratch / "out";
    scratch.write("list.csv", "x_m,y_m,diameter_m\n10,14,12\n");
    scratch.write("poses.csv", "x_m,y_m,heading_deg,pitch_deg\n0,0,270,-15\n");
    const auto succeeds = [&](const std::string& options) {
        const Outcome outcome = (*this)(writer.command + options);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    };
    const auto stops_for = [&](const std::string& name) {
        const auto before = contents_of(out);
        const Outcome outcome = (*this)(writer.command);
        CAPTURE(name);
        CHECK(outcome.status == 2);
        CHECK(outcome.out.empty());
        CHECK(mentions(outcome.err, name));
        CHECK(mentions(outcome.err, "--force"));
        CHECK(contents_of(out) == before);
    };

    // What it writes is found by running it, in a folder that a group shares.
    REQUIRE(
        (*this)(fmt::format("mkdir out && chgrp {} out && chmod 2770 out && {}", other_group(), writer.setup))
            .status == 0);
    const Identity shared = identity_of(out);
    const auto inputs = contents_of(out);
    succeeds("");
    auto written = contents_of(out);
    std::erase_if(written, [&](const auto& entry) { return inputs.contains(entry.first); });
    REQUIRE(!written.empty());
    for (const auto& [name, hash] : written) CHECK(identity_of(out / name).group == shared.group);

    // It runs again, and what the user has made private stays so.
    scratch.write("out/mine/notes.txt", "mine");
    fs::permissions(out / "mine", fs::perms::owner_all);
    const Identity mine = identity_of(out / "mine");
    for (const auto& [name, hash] : written) chmod((out / name).c_str(), 0600);
    CHECK(succeeds("").find("edited") == std::string::npos);
    CHECK(identity_of(out) == shared);
    CHECK(identity_of(out / "mine") == mine);
    CHECK(contents_of(out).size() == inputs.size() + written.size() + 1);
    for (const auto& [name, hash] : written) CHECK(identity_of(out / name).mode == 0600);

    // A foreign file under any of its names.
    fs::rename(out, scratch / "first");
    for (const auto& [name, hash] : written) {
        REQUIRE((*this)("mkdir out && " + writer.setup).status == 0);
        scratch.write("out/" + name, "mine");
        stops_for(name);
        fs::remove_all(out);
    }
    fs::rename(scratch / "first", out);

    // Edits. Shards only read a mosaic.vrt that is there.
    written.erase("mosaic.vrt");
    for (const auto& [name, hash] : written) {
        const std::string original = read_text(out / name);
        edit_stealthily(out / name);
        if (writer.on_edit == OnEdit::keeps_a_copy) continue;
        stops_for(name);
        write_file(out / name, {bytes_of(original)});
    }
    if (writer.on_edit == OnEdit::stops) {
        for (const auto& [name, hash] : written) edit_stealthily(out / name);
    }
    const auto edited = contents_of(out);
    const std::string said = succeeds(writer.on_edit == OnEdit::stops ? " --force" : "");
    const auto after = contents_of(out);
    for (const auto& [name, hash] : written) {
        CAPTURE(name);
        CHECK(after.at(name) != edited.at(name));
        if (writer.on_edit == OnEdit::stops) continue;
        CHECK(holds(after, edited.at(name)));
        CHECK(mentions(said, "You had edited " + fs::path(name).filename().string()));
    }
    CHECK(read_text(out / "mine/notes.txt") == "mine");
}

TEST_CASE_METHOD(WithSite, "What other programs make of an export is not ours, though it bears our marks") {
    const std::string window =
        "--window 0,0,80,80 ";  // over a megabyte, so that the ledger's seal is at work
    exported(window + "--out a.tif");
    save_raster(*open_raster(scratch / "a.tif"), scratch / "crop.tif", "-srcwin 0 0 9 9");
    exported(window + "--layer craters --min-diameter 4 --out a.csv");
    scratch.write("typed.csv", read_text(scratch / "a.csv").substr(0, 300));
    exported(window + "--layer craters --min-diameter 4 --out a.gpkg");
    {
        const GDALDatasetUniquePtr package(
            GDALDataset::Open((scratch / "a.gpkg").c_str(), GDAL_OF_VECTOR | GDAL_OF_UPDATE));
        REQUIRE(GDALDatasetCreateLayer(package.get(), "mine", nullptr, wkbPoint, nullptr) != nullptr);
    }
    // A copy, whose times are new, is known by its hash. So is one whose middle was changed.
    REQUIRE((*this)("mkdir copy && cp -r a.tif .moonsite_hashes copy").status == 0);
    CHECK(ownership_of(scratch / "copy/a.tif") == Ownership::ours);
    REQUIRE(
        (*this)("printf x | dd of=a.tif bs=1 seek=9000 conv=notrunc && touch -r copy/a.tif a.tif").status ==
        0);

    const auto before = contents_of(scratch.path());
    for (const char* rest : {"a.tif", "crop.tif", "typed.csv --layer craters", "a.gpkg --layer craters"})
        CHECK((*this)(fmt::format("export-terrain {}--out {}", window, rest)).status == 2);
    CHECK(mentions((*this)("export-terrain --force --out output/site/atlas.png").err, "part of the site"));
    CHECK(contents_of(scratch.path()) == before);
}

TEST_CASE_METHOD(WithSite,
                 "Frames leave the user's own and a longer run's alone, and no picture replaces the atlas") {
    scratch.write("two.csv", "x_m,y_m,heading_deg,pitch_deg\n0,0,270,-15\n1,0,270,-15\n");
    scratch.write("one.csv", "x_m,y_m,heading_deg,pitch_deg\n2,0,270,-15\n");
    scratch.write("frames/frame_00250_left.png", "photograph");
    const std::string render = "render-view --size 16x9 --out frames --poses ";
    REQUIRE((*this)(render + "two.csv").status == 0);
    const auto before = contents_of(scratch / "frames");
    REQUIRE((*this)(render + "one.csv").status == 0);
    const auto after = contents_of(scratch / "frames");
    CHECK(after.size() == before.size());
    CHECK(read_text(scratch / "frames/frame_00250_left.png") == "photograph");
    CHECK(after.at("frame_00001_left.png") == before.at("frame_00001_left.png"));
    CHECK(after.at("frame_00000_left_depth.npy") != before.at("frame_00000_left_depth.npy"));

    const auto site = contents_of(scratch / "output/site");
    for (const char* option : {"", " --force"})
        CHECK((*this)(std::string("render-view --size 16x9 --out output/site/atlas.png") + option).status ==
              2);
    CHECK(contents_of(scratch / "output/site") == site);
}

TEST_CASE_METHOD(WithSite,
                 "An export that only its sidecar vouches for, as in 0.1, is ours until it is edited") {
    const std::string command = "export-terrain --window 0,0,4,4 --out a.obj";
    const std::string forget = " && rm -r .moonsite_hashes";
    REQUIRE((*this)(command + forget).status == 0);
    CHECK((*this)(command + forget).status == 0);
    const std::string name = GENERATE("a.obj", "a.obj.mtl", "a.obj.json");
    edit_stealthily(scratch / name);
    CHECK(mentions((*this)(command).err, name + " "));
}

TEST_CASE_METHOD(WithSite,
                 "A site is made in the working directory, and among the user's files only by force") {
    CHECK((*this)("mkdir here && cd here && " + generate + " --out . && " + generate +
                  " --out . && stats-check .")
              .status == 0);
    CHECK((*this)(generate + " --seed 2 --out here && test ! -e here/report.html").status == 0);

    scratch.write("mine/notes.txt", "notes");
    scratch.write("mine/preview.png", "photograph");
    scratch.write("mine/report.html", "report");
    const auto before = contents_of(scratch / "mine");
    CHECK((*this)(generate + " --out mine").status == 2);
    CHECK((*this)(generate + " --out mine --force && make-assets mine").status == 0);
    for (const auto& [name, hash] : before) CHECK(holds(contents_of(scratch / "mine"), hash));
}

TEST_CASE_METHOD(WithSite, "A site that was killed while it moved in is completed by the next command") {
    REQUIRE((*this)(generate + " --seed 2 --out new").status == 0);
    const auto whole = contents_of(scratch / "new");
    REQUIRE((*this)("mv new/atlas.png output/site && mv new output/site/.moonsite_incoming").status == 0);
    CHECK((*this)("make-assets").status == 0);
    CHECK(contents_of(scratch / "output/site") == whole);
}

TEST_CASE("Files written one by one are known by their recipe, and an edit during the work is not lost") {
    const Scratch scratch;
    const fs::path first = scratch / "left/0.bin";
    const fs::path second = scratch.write("right/0.bin", "");
    const fs::path other = scratch.write("left/9.bin", "another run's");
    const std::string content(GENERATE(10, 3'000'000), 'x');
    {
        const OutputFiles files({first, second}, Overwrite::only_ours);
        CHECK(!is_made_by(first, "a b"));
        files.write(first, {bytes_of(content)}, "a b");
        files.write_with(second, [&](const fs::path& path) { write_file(path, {bytes_of(content)}); });
        CHECK(is_made_by(first, "a b"));
        CHECK(!is_made_by(first, "a"));
        CHECK(ownership_of(second) == Ownership::ours);

        std::this_thread::sleep_for(std::chrono::milliseconds(20));  // past the file system's tick
        edit_stealthily(first);
        CHECK(!is_made_by(first, "a b"));
        CHECK(mentions(refusal([&] { files.write(first, {bytes_of(content)}); }), "has been edited"));
    }
    CHECK(ownership_of(other) == Ownership::foreign);

    // What a killed run was writing is cleared away by the next, whichever files that has left to do.
    fs::path abandoned;
    OutputFiles({second}, Overwrite::only_ours).write_with(second, [&](const fs::path& path) {
        write_file(abandoned = path, {bytes_of(content)});
    });
    write_file(abandoned, {bytes_of(content)});
    const OutputFiles next({scratch / "right/1.bin"}, Overwrite::only_ours);
    CHECK(contents_of(scratch.path()).size() == 3);
}

}  // namespace moonsite::testing
