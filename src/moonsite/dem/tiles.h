// The files that make one raster.
#pragma once

#include "moonsite/dem/band.h"
#include "moonsite/dem/georeference.h"

namespace moonsite {

/// One file, or several that lie side by side on one lattice in one encoding. They are read as one raster, so
/// they meet with no seam and cost what their pixels cost. Not for use by several threads.
class Tiles {
public:
    /// Opens the DEMs that are not yet stored, and groups them. One that has no CRS is placed on `site`.
    /// Throws InputError.
    static std::vector<Tiles> open(std::span<const DemConfig> dems, Place site);

    /// The first file, and its band. The others have the same options and encoding.
    const DemConfig& dem() const { return files_[0].dem; }
    const SourceBand& band() const { return files_[0].band; }

    const Georeference& georeference() const { return georeference_; }

    /// Where each file was in the list given to `open`.
    std::vector<std::size_t> indices() const;

    std::string name() const;
    std::string format() const;

    /// Every file on disk that it is read from, labels too.
    std::vector<std::filesystem::path> paths() const;

    /// Stored values, and NaN where there are none. Any row and columns may be asked for: a raster that goes
    /// round the Moon continues across its seam and over the poles.
    void read(int row, int first_column, std::span<double> values) const;

private:
    struct File {
        std::size_t index;
        DemConfig dem;
        GDALDatasetUniquePtr dataset;
        SourceBand band;
        Window pixels;  ///< In the whole raster.
    };

    Tiles(std::size_t index, const DemConfig& dem, GDALDatasetUniquePtr dataset, Place site);

    /// Takes from `singles` each file that adjoins this one, or adjoins one taken.
    void gather(std::vector<Tiles>& singles);

    Georeference georeference_;
    std::vector<File> files_;
};

}  // namespace moonsite
