#include "moonsite/dem/tiles.h"

#include "moonsite/config/describe.h"
#include "moonsite/dem/dataset.h"

namespace moonsite {
namespace {

/// Tiles may repeat their neighbours' last rows. Rasters that share more are separate measurements.
bool adjoin(const Window& a, const Window& b) {
    constexpr int most_shared = 2;
    const Window shared = a.clipped(b);
    const int narrowest = std::min(shared.width, shared.height);
    return narrowest >= 0 && narrowest <= most_shared;
}

}  // namespace

Tiles::Tiles(std::size_t index, const DemConfig& dem, GDALDatasetUniquePtr dataset, Place site)
    : georeference_(*dataset, dem, site) {
    const SourceBand band(*dataset, dem);
    files_.push_back({index, dem, std::move(dataset), band, {0, 0, band.size().x, band.size().y}});
}

std::vector<Tiles> Tiles::open(std::span<const DemConfig> dems, Place site) {
    std::vector<Tiles> singles;
    for (std::size_t i = 0; i < dems.size(); ++i) {
        if (dems[i].stored.empty()) singles.push_back(Tiles(i, dems[i], open_dataset(dems[i], site), site));
    }
    std::vector<Tiles> groups;
    while (!singles.empty()) {
        groups.push_back(std::move(singles.front()));
        singles.erase(singles.begin());
        groups.back().gather(singles);
    }
    return groups;
}

void Tiles::gather(std::vector<Tiles>& singles) {
    Window all = files_[0].pixels;
    for (std::size_t next = 0; next < files_.size(); ++next) {
        for (Tiles& other : singles) {
            if (other.files_.empty() || other.band().encoding() != band().encoding()) continue;
            const std::optional<Window> pixels = georeference_.window_of(other.georeference_);
            if (!pixels || !adjoin(*pixels, files_[next].pixels) ||
                !georeference_.has_crs_of(other.georeference_) ||
                dem_options_text(other.dem()) != dem_options_text(dem()))
                continue;
            files_.push_back(std::move(other.files_[0]));
            other.files_.clear();
            files_.back().pixels = *pixels;
            all = all.joined(*pixels);
        }
    }
    std::erase_if(singles, [](const Tiles& other) { return other.files_.empty(); });
    georeference_.extend_to(all);
    for (File& file : files_) {
        file.pixels.x -= all.x;
        file.pixels.y -= all.y;
    }
}

std::vector<std::size_t> Tiles::indices() const {
    std::vector<std::size_t> result(files_.size());
    std::ranges::transform(files_, result.begin(), &File::index);
    return result;
}

std::string Tiles::name() const {
    const std::string first = dem().file.filename();
    return files_.size() == 1 ? first : first + " and " + std::to_string(files_.size() - 1) + " more";
}

std::string Tiles::format() const {
    const std::string driver = files_[0].dataset->GetDriverName();
    return is_npy(dem()) ? "NumPy" : (driver == "MEM" ? "a Moonsite export" : driver);
}

std::vector<fs::path> Tiles::paths() const {
    std::vector<fs::path> result;
    for (const File& file : files_) {
        const CPLStringList list(file.dataset->GetFileList());
        if (list.empty()) result.push_back(file.dem.file);
        for (const char* part : std::span(list.List(), list.size())) {
            if (fs::is_regular_file(part)) result.emplace_back(part);
        }
    }
    return result;
}

void Tiles::read(int row, int first_column, std::span<double> values) const {
    std::ranges::fill(values, std::nan(""));
    const int width = georeference_.size().x;
    if (const std::optional<int> opposite = georeference_.row_over_pole(row)) {
        row = *opposite;
        first_column += width / 2;
    }
    const int count = static_cast<int>(values.size());
    const Window turns =
        georeference_.wraps() ? Window{first_column, 0, count, 1}.coarsened(width) : Window{0, 0, 1, 1};
    for (int turn = turns.x; turn < turns.x_end(); ++turn) {
        const Window wanted{first_column - turn * width, row, count, 1};
        for (const File& file : files_) {
            const Window part = wanted.clipped(file.pixels);
            if (!part.empty())
                file.band.read(row - file.pixels.y, part.x - file.pixels.x,
                               values.subspan(part.x - wanted.x, part.width));
        }
    }
}

}  // namespace moonsite
